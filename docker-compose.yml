# STREAM_CONTRACT_ID=C… docker compose up       the stream mirror, with no .env
# docker compose up                             whatever .env asks for
# docker compose --profile replicas up          the same with two more instances, on ports 3001 and 3002
# docker compose run --rm add C…                write a definition into ./data/contracts

x-relay: &relay
  build: .
  env_file:
    - path: .env
      required: false
  environment:
    STREAM_CONTRACT_ID:
    OPS_TOKEN:
    DATABASE_URL: ${DATABASE_URL:-postgresql://soroban:${POSTGRES_PASSWORD:-unpublished-database}@postgres:5432/soroban}
    DATA_DIR: /app/data
    # ./data is only read. What the service writes goes to a volume that its user owns.
    CONTRACTS_DIR: /app/host-data/contracts
    ROUTES_DIR: /app/host-data/routes
    CURSOR_FILE: /app/host-data/cursor.json
    DEAD_LETTER_FILE: /app/host-data/dead-letter.json
    HOST: 0.0.0.0
    PORT: "3000"
    HEALTH_HOST: 0.0.0.0
    HEALTH_PORT: "3000"
  depends_on:
    postgres:
      condition: service_healthy
  # Docker would restart a service that cannot start as it does one that crashed, so that one waits instead.
  command: [run, --wait]
  restart: unless-stopped
  # SHUTDOWN_TIMEOUT_MS, and the ten seconds that closing may take after it.
  stop_grace_period: 25s

services:
  relay:
    <<: *relay
    ports:
      - "3000:3000"
    volumes:
      - relay-data:/app/data
      - ./data:/app/host-data:ro

  # Two services, because containers that share a range of ports can be given the same one.
  replica-1: &replica
    <<: *relay
    profiles: [replicas]
    ports:
      - "3001:3000"
    volumes:
      - ./data:/app/host-data:ro

  replica-2:
    <<: *replica
    ports:
      - "3002:3000"

  # It starts as root only to become the folder's owner, so that the new file is yours to edit.
  add:
    <<: *relay
    profiles: [tools]
    user: root
    entrypoint:
      - sh
      - -c
      - >-
        exec setpriv --reuid "$$(stat -c %u "$$CONTRACTS_DIR")" --regid "$$(stat -c %g "$$CONTRACTS_DIR")" --clear-groups
        java -jar soroban-relay.jar add "$$@"
      - add
    command: [--help]
    depends_on: {}
    restart: "no"
    healthcheck:
      disable: true
    volumes:
      - ./data:/app/host-data

  postgres:
    image: postgres:16-alpine
    environment:
      POSTGRES_USER: soroban
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-unpublished-database}
    volumes:
      - postgres-data:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that the image runs during its first set-up listens only on a socket.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, soroban]
      interval: 2s
      timeout: 3s
      retries: 30
    restart: unless-stopped

volumes:
  relay-data:
  postgres-data:
