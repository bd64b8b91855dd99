# A server, a worker and their Postgres. docs/hosting.md says what to put in .env first.
x-proofrun: &proofrun
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    postgres:
      condition: service_healthy
  environment:
    DATABASE_URL: postgres://proofrun:${POSTGRES_PASSWORD:?Set it in .env}@postgres/proofrun
    PROOFRUN_SECRET_KEY: ${PROOFRUN_SECRET_KEY:?Set it in .env}
    PROOFRUN_ADMIN_TOKEN: ${PROOFRUN_ADMIN_TOKEN:?Set it in .env}
    PROOFRUN_PUBLIC_URL: ${PROOFRUN_PUBLIC_URL:-http://localhost:4000}
    PROOFRUN_ALLOW_PRIVATE_URLS: ${PROOFRUN_ALLOW_PRIVATE_URLS:-false}

services:
  server:
    <<: *proofrun
    command: [serve, --no-worker]
    ports: ["127.0.0.1:4000:4000"]

  worker:
    <<: *proofrun
    command: [worker, --port, "4000"]

  postgres:
    image: postgres:18
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: proofrun
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      # Over TCP, since the server that initialises the database listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=proofrun]
      interval: 2s
      retries: 30

volumes:
  postgres:
