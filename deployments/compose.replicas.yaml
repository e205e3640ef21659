# Three daemons behind a proxy. Name this file after either database's:
#   docker compose --file deployments/compose.postgres.yaml --file deployments/compose.replicas.yaml up --build --wait
services:
  memport:
    deploy:
      replicas: 3
    ports: !reset []
    environment:
      MEM_PORT_TRUSTED_PROXIES: ${TRUSTED_PROXIES:-1}
      MEM_PORT_BACKUP_DIR: /shared/backups
    # Each has a data directory of its own, for its index. Their backups go where a single daemon's did.
    volumes: !override ["/data", "backups:/shared"]

  proxy:
    image: ${CADDY_IMAGE:-caddy:2.11.2}
    ports: ["127.0.0.1:${HOST_PORT:-8787}:8787"]
    environment:
      REPLICA: ${COMPOSE_PROJECT_NAME}-memport
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro"]
    depends_on:
      memport:
        condition: service_healthy
    healthcheck:
      test: [CMD, wget, -q, -Y, "off", -O, /dev/null, "http://127.0.0.1:8787/healthz"]
      interval: 5s
    restart: unless-stopped
