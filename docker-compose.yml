# `docker compose up --build` serves the forum at http://127.0.0.1:8000.
# Settings go in a .env file beside this one: see docs/settings.md.
name: unstuck

x-forum: &forum
  build: .
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://unstuck:${POSTGRES_PASSWORD:-unstuck}@postgres:5432/unstuck
    REDIS_URL: redis://redis:6379/0
    UNSTUCK_URL: ${UNSTUCK_URL:-http://127.0.0.1:${UNSTUCK_PORT:-8000}}
  env_file:
    - path: .env
      required: false
  volumes:
    - home:/var/lib/unstuck
  depends_on:
    prepare:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

x-checks: &checks
  interval: 30s
  timeout: 15s
  retries: 3
  start_period: 30s

services:
  prepare:
    <<: *forum
    command: [unstuck, prepare]
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: *forum
    command: [unstuck, web, --host, 0.0.0.0, --port, "8000"]
    ports:
      - 127.0.0.1:${UNSTUCK_PORT:-8000}:8000
    healthcheck:
      <<: *checks
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]

  worker:
    <<: *forum
    command: [unstuck, worker]
    healthcheck:
      <<: *checks
      test: [CMD-SHELL, "celery --app=unstuck.celery inspect ping --timeout=5 --destination=celery@$$(hostname)"]

  scheduler:
    <<: *forum
    command: [unstuck, scheduler]
    healthcheck:
      <<: *checks
      test: [CMD-SHELL, 'find "$$UNSTUCK_HOME/run/scheduler-heartbeat" -mmin -1 | grep -q .']

  postgres:
    image: pgvector/pgvector:pg18
    shm_size: 256mb # parallel queries and index builds can need more than Docker's 64 MB
    restart: unless-stopped
    environment:
      POSTGRES_USER: unstuck
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-unstuck}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      <<: *checks
      interval: 5s
      # Over TCP, since the server that the image runs while setting up listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=unstuck]

  redis:
    image: redis:8
    restart: unless-stopped
    volumes:
      - redis:/data
    healthcheck:
      <<: *checks
      interval: 5s
      test: [CMD, redis-cli, ping]

volumes:
  home:
  postgres:
  redis:
