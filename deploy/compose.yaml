# Tallytree on one machine. docs/deploy.md has the first run.
name: tallytree

x-container: &container
  build: {context: .., dockerfile: deploy/Dockerfile}
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-health: &health
  interval: 10s
  timeout: 10s
  retries: 3
  start_period: 2m

x-service: &service
  <<: *container
  restart: unless-stopped
  stop_grace_period: 45s
  healthcheck: {<<: *health, test: [CMD, probe.py, grpc]}
  depends_on:
    postgres: {condition: service_healthy}

# A variable with no value is passed on if .env or the shell sets it.
x-settings: &settings
  TALLYTREE_HOST: 0.0.0.0
  TALLYTREE_SIGN_IN: ${TALLYTREE_SIGN_IN:-key}
  # The containers' network does not leave this machine.
  TALLYTREE_ALLOW_PLAINTEXT: "true"
  TALLYTREE_ORCHESTRATOR_ADDRESS: orchestrator:50051
  TALLYTREE_GRAPHSTORE_ADDRESS: graphstore:50052
  TALLYTREE_MEMORY_ADDRESS: memory:50053
  TALLYTREE_SQLGEN_ADDRESS: sqlgen:50054
  TALLYTREE_METRICS_PORT: "9464"
  TALLYTREE_OTLP_ENDPOINT:
  TALLYTREE_OIDC_ISSUER:
  TALLYTREE_TIME_ZONE:
  TALLYTREE_LOG_LEVEL:
  TALLYTREE_MAX_UPLOAD_MEGABYTES:

# The gateway gets none of these.
x-service-settings: &service-settings
  <<: *settings
  TALLYTREE_SERVICE_KEY: ${TALLYTREE_SERVICE_KEY:?run ./new-secrets .env}
  TALLYTREE_DATABASE_URL: ${TALLYTREE_DATABASE_URL:?run ./new-secrets .env}
  TALLYTREE_HEALTH_PORT: "50050"
  TALLYTREE_OIDC_AUDIENCE:
  TALLYTREE_OIDC_USER_CLAIM:
  TALLYTREE_OIDC_ROLES_CLAIM:
  TALLYTREE_OIDC_ATTRIBUTE_CLAIMS:
  TALLYTREE_OIDC_OPERATOR_ROLE:
  TALLYTREE_MODEL_URL:
  TALLYTREE_MODEL:
  TALLYTREE_MODEL_API_KEY:

services:
  gateway:
    <<: *service
    command: [serve, gateway]
    environment:
      <<: *settings
      TALLYTREE_HTTP_PORT: "5072"
      TALLYTREE_PUBLIC_URL:
      TALLYTREE_OIDC_CLIENT_ID:
      TALLYTREE_OIDC_CLIENT_SECRET:
    ports: ["127.0.0.1:5072:5072"]
    healthcheck: {<<: *health, test: [CMD, probe.py, http]}
    depends_on:
      orchestrator: {condition: service_healthy}
      graphstore: {condition: service_healthy}
      sqlgen: {condition: service_healthy}
      # Pages work without it.
      memory: {condition: service_started}

  orchestrator:
    <<: *service
    command: [serve, orchestrator]
    environment: *service-settings
    ports: ["127.0.0.1:50051:50051"]
    volumes: ["orchestrator:/var/lib/tallytree", "keys:/keys:ro"]

  graphstore:
    <<: *service
    command: [serve, graphstore]
    environment: *service-settings
    ports: ["127.0.0.1:50052:50052"]
    volumes: ["graphstore:/var/lib/tallytree", "keys:/keys:ro"]

  memory:
    <<: *service
    command: [serve, memory]
    environment:
      <<: *service-settings
      TALLYTREE_QDRANT_URL: http://qdrant:6333
      TALLYTREE_QDRANT_API_KEY: ${TALLYTREE_QDRANT_API_KEY:?run ./new-secrets .env}
    ports: ["127.0.0.1:50053:50053"]
    volumes: ["memory:/var/lib/tallytree", "keys:/keys:ro"]
    depends_on:
      postgres: {condition: service_healthy}
      qdrant: {condition: service_healthy}

  sqlgen:
    <<: *service
    command: [serve, sqlgen]
    environment:
      <<: *service-settings
      TALLYTREE_SOURCE_KEY: ${TALLYTREE_SOURCE_KEY:?run ./new-secrets .env}
      TALLYTREE_DATA:
      TALLYTREE_MOVED_DATA:
      TALLYTREE_ALLOWED_DATA:
    ports: ["127.0.0.1:50054:50054"]
    volumes: ["sqlgen:/var/lib/tallytree", "keys:/keys:ro", "./data:/data:ro"]

  # Not a server: docker compose run --rm key create ann
  key:
    <<: *container
    profiles: [tools]
    entrypoint: [tallytree, key]
    environment: {TALLYTREE_SIGN_IN: "${TALLYTREE_SIGN_IN:-key}"}
    network_mode: none
    volumes: ["keys:/keys"]

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: tallytree
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run ./new-secrets .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    # Over TCP, since the server that sets up a new database listens only on its socket.
    healthcheck: {<<: *health, test: [CMD, pg_isready, --host, 127.0.0.1, --username, tallytree]}

  qdrant:
    image: qdrant/qdrant:v1.21.0
    restart: unless-stopped
    environment:
      QDRANT__SERVICE__API_KEY: ${TALLYTREE_QDRANT_API_KEY:?run ./new-secrets .env}
      QDRANT__TELEMETRY_DISABLED: "true"
    volumes: ["qdrant:/qdrant/storage"]
    # The image has no HTTP client.
    healthcheck: {<<: *health, test: [CMD, bash, -c, ": > /dev/tcp/127.0.0.1/6333"]}

  ollama:
    image: ollama/ollama:0.24.0
    profiles: [ollama]
    restart: unless-stopped
    environment:
      OLLAMA_NO_CLOUD: "1"
      # Ollama silently cuts a prompt that is longer.
      OLLAMA_CONTEXT_LENGTH: "8192"
    volumes: ["ollama:/root/.ollama"]
    healthcheck: {<<: *health, test: [CMD, ollama, list]}

volumes:
  keys:
  orchestrator:
  graphstore:
  memory:
  sqlgen:
  postgres:
  qdrant:
  ollama:
