# Farside on one Docker host. docs/deploy.md says how to start it, and which secrets to put in .env.
name: farside

x-service: &service
  image: farside
  build: { context: ., dockerfile: deploy/Dockerfile }
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 15s
  logging: { driver: local }
  healthcheck: &health
    test: [CMD, python, -m, farside.runtime.probe]
    interval: 10s
    timeout: 6s
    start_period: 60s

x-store-url: &store-url redis://:${FARSIDE_STORE_PASSWORD:?Put it in .env}@store:6379
x-broker-url: &broker-url redis://:${FARSIDE_BROKER_PASSWORD:?Put it in .env}@broker:6379
x-archive-url: &archive-url postgresql://farside:${FARSIDE_STORE_PASSWORD:?Put it in .env}@archive:5432/farside

x-settings: &settings
  FARSIDE_HOST: 0.0.0.0
  FARSIDE_METRICS_HOST: 0.0.0.0
  FARSIDE_METRICS_PORT: 9100
  FARSIDE_LOG_LEVEL: ${FARSIDE_LOG_LEVEL:-info}

x-internal: &internal
  <<: *settings
  FARSIDE_STORE_URL: *store-url
  FARSIDE_ARCHIVE_URL: *archive-url
  FARSIDE_ARCHIVE_AFTER: ${FARSIDE_ARCHIVE_AFTER:-86400}
  FARSIDE_INTERNAL_TOKEN: ${FARSIDE_INTERNAL_TOKEN:?Put it in .env}
  FARSIDE_GRPC_PORT: 50051

# Workers run games' code, so they get neither the store's password nor the internal token.
x-worker: &worker
  <<: *settings
  FARSIDE_BROKER_URL: *broker-url
  FARSIDE_QUEUES: moves

x-rules: &rules
  <<: *service
  command: [farside, service, rules]
  networks: { broker: { aliases: [rules] } }
  depends_on: { broker: { condition: service_healthy } }

services:
  store:
    <<: *service
    command: [farside, service, store]
    environment:
      FARSIDE_HOST: 0.0.0.0
      FARSIDE_STORE_URL: *store-url
      # For `farside backup` and `farside restore`, which are run in this container.
      FARSIDE_ARCHIVE_URL: *archive-url
      FARSIDE_STORE_FOLDER: /data/store
      FARSIDE_STORE_MAXMEMORY: ${FARSIDE_STORE_MAXMEMORY:-}
    volumes: ["store:/data"]
    stop_grace_period: 60s
    healthcheck: { <<: *health, test: [CMD, python, -m, farside.runtime.probe, store], start_period: 10m }

  # No service waits for it, since play goes on without it.
  archive:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: farside
      POSTGRES_PASSWORD: ${FARSIDE_STORE_PASSWORD:?Put it in .env}
      POSTGRES_INITDB_ARGS: --data-checksums
    volumes: ["archive:/var/lib/postgresql/data"]
    stop_grace_period: 60s
    logging: { driver: local }
    healthcheck: { <<: *health, test: [CMD, pg_isready, -q, -h, 127.0.0.1, -U, farside] }

  broker:
    <<: *service
    command: [farside, service, broker]
    environment: { FARSIDE_HOST: 0.0.0.0, FARSIDE_BROKER_URL: *broker-url }
    networks: [broker]
    healthcheck: { <<: *health, test: [CMD, python, -m, farside.runtime.probe, broker] }

  gateway:
    <<: *service
    command: [farside, service, gateway]
    environment:
      <<: *internal
      FARSIDE_PORT: 8000
      FARSIDE_TRUSTED_PROXIES: ${FARSIDE_TRUSTED_PROXIES:-}
      FARSIDE_LIMIT_SCALE: ${FARSIDE_LIMIT_SCALE:-1}
    # With --scale gateway=N, give each a range of N ports, such as 8000-8003.
    ports: ["${FARSIDE_HTTP_PORTS:-8000}:8000", "${FARSIDE_GRPC_PORTS:-50051}:50051"]
    ulimits: { nofile: 131072 }
    depends_on: { store: { condition: service_healthy } }

  match:
    <<: *service
    command: [farside, service, match]
    environment: { <<: *internal, FARSIDE_BROKER_URL: *broker-url }
    networks: [default, broker]
    depends_on: { store: { condition: service_healthy }, broker: { condition: service_healthy } }

  league:
    <<: *service
    command: [farside, service, league]
    environment:
      <<: *internal
      FARSIDE_PUBLIC_URL: ${FARSIDE_PUBLIC_URL:-}
      FARSIDE_PRIVATE_WEBHOOKS: ${FARSIDE_PRIVATE_WEBHOOKS:-}
    depends_on: { store: { condition: service_healthy } }

  rules-celestial-bodies: { <<: *rules, environment: { <<: *worker, FARSIDE_GAMES: celestial-bodies } }
  rules-deep-scan: { <<: *rules, environment: { <<: *worker, FARSIDE_GAMES: deep-scan } }
  rules-drop-pods: { <<: *rules, environment: { <<: *worker, FARSIDE_GAMES: drop-pods } }
  rules-escape-pod: { <<: *rules, environment: { <<: *worker, FARSIDE_GAMES: escape-pod } }
  rules-hubble: { <<: *rules, environment: { <<: *worker, FARSIDE_GAMES: hubble } }
  rules-star-charts: { <<: *rules, environment: { <<: *worker, FARSIDE_GAMES: star-charts } }
  # Every game's rebuilds, replays and bots.
  rules-side: { <<: *rules, environment: { <<: *worker, FARSIDE_QUEUES: side } }
  rules-slow: { <<: *rules, environment: { <<: *worker, FARSIDE_QUEUES: slow }, cpu_shares: 256 }

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    command: [--config.file=/etc/prometheus/prometheus.yml, --storage.tsdb.path=/prometheus]
    volumes: ["./deploy/prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    networks: [default, broker]
    logging: { driver: local }
    healthcheck: { <<: *health, test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"] }

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?Put it in .env}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/provisioning/dashboards/farside.json
    volumes: ["./deploy/grafana:/etc/grafana/provisioning:ro", "grafana:/var/lib/grafana"]
    logging: { driver: local }
    healthcheck: { <<: *health, test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"] }
    depends_on: { prometheus: { condition: service_healthy } }

networks:
  broker: { internal: true }

volumes:
  store:
  archive:
  prometheus:
  grafana:
