# The services as containers. docs/docker.md has the steps. These images have not been run.
name: hexlake

x-s3-keys: &s3-keys
  AWS_ACCESS_KEY_ID: ${MINIO_USER:?see docs/docker.md}
  AWS_SECRET_ACCESS_KEY: ${MINIO_PASSWORD:?see docs/docker.md}
  AWS_REGION: us-east-1
  AWS_EC2_METADATA_DISABLED: "true"

x-healthcheck: &healthcheck
  interval: 5s
  timeout: 10s
  retries: 60

x-storage: &storage
  minio: {condition: service_healthy}
  postgres: {condition: service_healthy}

x-flink: &flink
  build: {context: ., dockerfile: flink.Dockerfile}
  restart: unless-stopped
  environment:
    <<: *s3-keys
    CATALOG_PASSWORD: ${CATALOG_PASSWORD:?see docs/docker.md}
    ONLINE_PASSWORD: ${ONLINE_PASSWORD:?see docs/docker.md}
    FLINK_PROPERTIES: |
      jobmanager.rpc.address: jobmanager
      rest.address: jobmanager
      sql-gateway.endpoint.rest.address: 0.0.0.0

services:
  minio:
    image: ${MINIO_IMAGE:-quay.io/minio/minio:RELEASE.2025-01-20T14-49-07Z}
    restart: unless-stopped
    # A folder there is a bucket.
    entrypoint: [sh, -c, mkdir -p /data/hexlake && exec minio server /data --console-address :9001]
    environment:
      MINIO_ROOT_USER: ${MINIO_USER:?see docs/docker.md}
      MINIO_ROOT_PASSWORD: ${MINIO_PASSWORD:?see docs/docker.md}
      MINIO_UPDATE: "off"
    ports: [127.0.0.1:9000:9000, 127.0.0.1:9001:9001]
    volumes: [minio:/data]
    healthcheck: {<<: *healthcheck, test: [CMD, mc, ready, local]}

  postgres:
    image: postgres:18.1
    restart: unless-stopped
    # Iceberg's Flink sink leaves connections open when a job ends.
    command: [postgres, -c, max_connections=200, -c, idle_session_timeout=5min]
    environment:
      POSTGRES_USER: hexlake
      POSTGRES_PASSWORD: ${CATALOG_PASSWORD:?see docs/docker.md}
    volumes:
      - postgres:/var/lib/postgresql
      - ./bundle/postgres/catalog.sql:/docker-entrypoint-initdb.d/catalog.sql:ro
    healthcheck: {<<: *healthcheck, test: [CMD, pg_isready, --host=127.0.0.1]}

  online:
    image: postgres:18.1
    restart: unless-stopped
    command: [postgres, -c, shared_buffers=256MB]
    environment:
      POSTGRES_USER: publisher
      POSTGRES_DB: online
      POSTGRES_PASSWORD: ${ONLINE_PASSWORD:?see docs/docker.md}
    ports: [127.0.0.1:5433:5432]
    volumes: [online:/var/lib/postgresql]
    healthcheck: {<<: *healthcheck, test: [CMD, pg_isready, --host=127.0.0.1]}

  kafka:
    image: apache/kafka:4.2.1
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: HOST://:9092,INTERNAL://:19092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,INTERNAL://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      # As in service-config/kafka/server.properties, which gives the reasons.
      KAFKA_LOG_MESSAGE_TIMESTAMP_TYPE: LogAppendTime
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: 1
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    ports: [127.0.0.1:9092:9092]
    volumes: [kafka:/var/lib/kafka/data]
    healthcheck:
      <<: *healthcheck
      interval: 30s
      test: [CMD, /opt/kafka/bin/kafka-cluster.sh, cluster-id, --bootstrap-server, kafka:19092]

  jobmanager:
    <<: *flink
    command: [jobmanager]
    depends_on: *storage
    ports: [127.0.0.1:8081:8081]
    healthcheck: {<<: *healthcheck, test: [CMD, wget, -qO-, "http://localhost:8081/overview"]}

  taskmanager:
    <<: *flink
    command: [taskmanager]
    depends_on:
      jobmanager: {condition: service_healthy}
    healthcheck:
      <<: *healthcheck
      test: [CMD-SHELL, 'wget -qO- http://jobmanager:8081/taskmanagers | grep -qF "$$(hostname -i):"']

  gateway:
    <<: *flink
    command: [/opt/flink/bin/sql-gateway.sh, start-foreground]
    depends_on:
      jobmanager: {condition: service_healthy}
    ports: [127.0.0.1:8083:8083]
    healthcheck: {<<: *healthcheck, test: [CMD, wget, -qO-, "http://localhost:8083/v1/info"]}

  trino:
    build: {context: ., dockerfile: trino.Dockerfile}
    restart: unless-stopped
    # The image takes this for the node's id, by which the cache places files.
    hostname: trino
    # The image gives Trino's heap 80% of this.
    mem_limit: 4g
    depends_on: *storage
    environment:
      <<: *s3-keys
      CATALOG_PASSWORD: ${CATALOG_PASSWORD:?see docs/docker.md}
    ports: [127.0.0.1:8080:8080]
    volumes: [trino:/data/trino]
    healthcheck: {<<: *healthcheck, test: [CMD, /usr/lib/trino/bin/health-check]}

  serve:
    build:
      context: .
      dockerfile: serve.Dockerfile
      additional_contexts: {source: "${CHECKOUT:-..}"}
    restart: unless-stopped
    depends_on:
      online: {condition: service_healthy}
    environment:
      HEXLAKE_SCHEMA: ${HEXLAKE_SCHEMA:-hexlake}
      HEXLAKE_ONLINE_URI: postgresql://online:5432/online
      HEXLAKE_ONLINE_PASSWORD: ${ONLINE_PASSWORD:?see docs/docker.md}
      HEXLAKE_SERVE_TOKEN: ${SERVE_TOKEN:?see docs/docker.md}
    ports: [127.0.0.1:8000:8000]
    # Not /health, which fails until a minute is published.
    healthcheck:
      <<: *healthcheck
      test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 8000))"]

volumes:
  minio:
  postgres:
  online:
  kafka:
  trino:
