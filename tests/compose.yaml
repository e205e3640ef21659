# Databases for the tests, started by pytest-docker where Docker runs. Without it, the tests start SurrealDB's own
# program with this command.
services:
  postgres:
    image: pgvector/pgvector:0.8.1-pg17
    environment:
      POSTGRES_USER: memport
      POSTGRES_PASSWORD: pg-secret
      POSTGRES_DB: postgres
    ports: ["127.0.0.1::5432"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, memport]
      interval: 1s
      retries: 60
  surrealdb:
    image: surrealdb/surrealdb:v3.2.5
    command: [start, --bind, "0.0.0.0:8000", "surrealkv:///data/store"]
    user: root
    environment:
      SURREAL_USER: root
      SURREAL_PASS: root-secret
    volumes: [/data/]
    ports: ["127.0.0.1::8000"]
    healthcheck:
      test: [CMD, /surreal, isready]
      interval: 1s
      retries: 60
