# DB_PASSWORD=... ADMIN_PASSWORD=... docker compose --file deployments/compose.postgres.yaml up --build --wait
name: memport-postgres

services:
  memport:
    extends: {file: daemon.yaml, service: memport}
    environment:
      MEM_PORT_DB_URL: postgres://database/memport
    depends_on:
      database:
        condition: service_healthy

  database:
    image: ${POSTGRES_IMAGE:-pgvector/pgvector:0.8.1-pg17}
    environment:
      POSTGRES_USER: memport
      POSTGRES_PASSWORD: ${DB_PASSWORD:?Set DB_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, memport]
      interval: 5s
      retries: 30
    restart: unless-stopped

volumes:
  backups:
  database:

secrets:
  ca:
    file: ${SSL_CERT_FILE:-no-ca.pem}
