# Hiregate on its own PostgreSQL. Put the three passwords in a file named .env.
# They go into URLs, so use letters and digits only (`openssl rand -hex 16`).
#
#   docker compose up --build
#   docker compose run --rm migrate seed    # optional: the demo data
name: hiregate

x-database-url: &database-url postgres://hiregate_runtime:${RUNTIME_PASSWORD:?set it in .env}@postgres/hiregate?sslmode=disable

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    configs:
      - source: create-owner
        target: /docker-entrypoint-initdb.d/create-owner.sql
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which the image opens only after its first-start scripts.
      test: [CMD, pg_isready, --host, 127.0.0.1]
      interval: 2s
      retries: 30

  # A step of its own, so that the server never holds the owner's password.
  migrate:
    build: .
    command: [migrate]
    environment:
      HIREGATE_OWNER_URL: postgres://hiregate_owner:${OWNER_PASSWORD:?set it in .env}@postgres/hiregate?sslmode=disable
      HIREGATE_DATABASE_URL: *database-url
    depends_on:
      postgres:
        condition: service_healthy

  hiregate:
    build: .
    restart: unless-stopped
    stop_grace_period: 40s
    environment:
      HIREGATE_DATABASE_URL: *database-url
    ports:
      - 127.0.0.1:8080:8080
    depends_on:
      migrate:
        condition: service_completed_successfully

configs:
  create-owner:
    content: |
      CREATE ROLE hiregate_owner LOGIN CREATEROLE PASSWORD '${OWNER_PASSWORD:?set it in .env}';
      CREATE DATABASE hiregate OWNER hiregate_owner;

volumes:
  postgres:
