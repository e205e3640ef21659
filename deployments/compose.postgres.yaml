# DB_PASSWORD=... ADMIN_PASSWORD=... docker compose --file deployments/compose.postgres.yaml up
name: memport-postgres

services:
  memport:
    build:
      context: ..
      dockerfile: deployments/Dockerfile
    # On loopback only: a proxy that speaks TLS goes in front.
    ports: ["127.0.0.1:8787:8787"]
    environment:
      MEM_PORT_DB_URL: postgres://database/memport
      MEM_PORT_DB_USER: memport
      MEM_PORT_DB_PASS: ${DB_PASSWORD:?Set DB_PASSWORD}
      MEM_PORT_ADMIN_PASSWORD: ${ADMIN_PASSWORD:?Set ADMIN_PASSWORD}
      MEM_PORT_PUBLIC_URL: ${PUBLIC_URL:-}
      MEM_PORT_TRUSTED_PROXIES: ${TRUSTED_PROXIES:-0}
    volumes: ["backups:/data"]
    depends_on:
      database:
        condition: service_healthy
    stop_grace_period: 2m
    restart: unless-stopped

  database:
    image: pgvector/pgvector:0.8.1-pg17
    environment:
      POSTGRES_USER: memport
      POSTGRES_PASSWORD: ${DB_PASSWORD:?Set DB_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, memport]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  backups:
  database:
