# DB_PASSWORD=... ADMIN_PASSWORD=... docker compose --file deployments/compose.surrealdb.yaml up
name: memport-surrealdb

services:
  memport:
    build:
      context: ..
      dockerfile: deployments/Dockerfile
    # On loopback only: a proxy that speaks TLS goes in front.
    ports: ["127.0.0.1:8787:8787"]
    environment:
      MEM_PORT_DB_URL: ws://database:8000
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
    image: surrealdb/surrealdb:v3.2.5
    command: [start, --bind, "0.0.0.0:8000", "${DB_STORE:-surrealkv:///data/store}"]
    # A new volume belongs to root.
    user: root
    environment:
      SURREAL_USER: memport
      SURREAL_PASS: ${DB_PASSWORD:?Set DB_PASSWORD}
    volumes: ["database:/data"]
    depends_on:
      volume-check:
        condition: service_completed_successfully
    healthcheck:
      test: [CMD, /surreal, isready]
      interval: 2s
      retries: 30
    restart: unless-stopped

  # memport 1.0.0 kept a RocksDB store in this volume. An empty store must not start beside it unnoticed.
  volume-check:
    build:
      context: ..
      dockerfile: deployments/Dockerfile
    user: root
    environment:
      DB_STORE: ${DB_STORE:-}
    volumes: ["database:/data:ro"]
    entrypoint:
      - sh
      - -c
      - |
        if [ -z "$$DB_STORE" ] && [ -e /data/memport/CURRENT ]; then
          echo "This volume holds a RocksDB store. To go on using it, set DB_STORE=rocksdb:///data/memport" >&2
          exit 1
        fi
    healthcheck:
      disable: true

volumes:
  backups:
  database:
