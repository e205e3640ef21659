# The databases of `scripts/test -m docker`. The contract suite runs on every service that has an x-memport-url, in
# which {port} stands for its published port. Without Docker, the tests start SurrealDB's program with this command.
# Health checks are rare, since each starts a process and they go on for the whole run.
services:
  postgres:
    x-memport-url: postgres://memport:pg-secret@127.0.0.1:{port}/postgres
    image: ${POSTGRES_IMAGE:-pgvector/pgvector:0.8.1-pg17}
    environment:
      POSTGRES_USER: memport
      POSTGRES_PASSWORD: pg-secret
      POSTGRES_DB: postgres
    ports: ["127.0.0.1::5432"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, memport]
      interval: 10s
      retries: 12
  surrealdb:
    x-memport-url: ws://root:root-secret@127.0.0.1:{port}
    image: ${SURREALDB_IMAGE:-surrealdb/surrealdb:v3.2.5}
    command: [start, --bind, "0.0.0.0:8000", "surrealkv:///data/store"]
    user: root
    environment:
      SURREAL_USER: root
      SURREAL_PASS: root-secret
    volumes: [/data/]
    ports: ["127.0.0.1::8000"]
    healthcheck:
      test: [CMD, /surreal, isready]
      interval: 10s
      retries: 12
