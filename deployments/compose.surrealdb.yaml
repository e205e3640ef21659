# DB_PASSWORD=... ADMIN_PASSWORD=... docker compose --file deployments/compose.surrealdb.yaml up --build --wait
name: memport-surrealdb

services:
  memport:
    extends: {file: daemon.yaml, service: memport}
    environment:
      MEM_PORT_DB_URL: ws://database:8000
    depends_on:
      database:
        condition: service_healthy

  database:
    image: ${SURREALDB_IMAGE:-surrealdb/surrealdb:v3.2.5}
    command: [start, --bind, "0.0.0.0:8000", "${DB_STORE:-surrealkv:///data/store}"]
    # The stores that this file has made so far belong to root.
    user: root
    environment:
      SURREAL_USER: memport
      SURREAL_PASS: ${DB_PASSWORD:?Set DB_PASSWORD}
    volumes: ["database:/data"]
    # The image declares a volume here, and each `down` would leave an empty one behind.
    tmpfs: [/logs]
    depends_on:
      volume-check:
        condition: service_completed_successfully
    healthcheck:
      test: [CMD, /surreal, isready]
      interval: 5s
      retries: 30
    restart: unless-stopped

  # memport 1.0.0 kept a RocksDB store in this volume. An empty store must not start beside it unnoticed.
  volume-check:
    image: ${PYTHON_IMAGE:-python:3.12-slim-bookworm}
    network_mode: none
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

volumes:
  backups:
  database:

secrets:
  ca:
    file: ${SSL_CERT_FILE:-no-ca.pem}
