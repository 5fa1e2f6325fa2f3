# One host. Kafka and Redis have no passwords, so the ports are open on loopback only. See docs/guides/deployment.md.
name: opinery

services:
  kafka:
    image: apache/kafka:4.2.1
    restart: unless-stopped
    ports:
      - 127.0.0.1:19092:19092
    volumes:
      - kafka:/var/lib/kafka/data
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      # A client reconnects to the address that the broker advertises, so containers and the host each get one.
      KAFKA_LISTENERS: CONTAINERS://:9092,HOST://:19092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: CONTAINERS://kafka:9092,HOST://127.0.0.1:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: CONTAINERS:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: CONTAINERS
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      # A topic made by an early producer would have one partition and forget after seven days.
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      # Kafka counts on replicas to outlive a power cut, and here there are none.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: 1
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:9092", --list]
      interval: 15s
      timeout: 15s
      start_period: 60s
    stop_grace_period: 30s

  redis:
    image: redis:8
    restart: unless-stopped
    command: [redis-server, --appendonly, "yes", --save, "", --maxmemory-policy, noeviction]
    ports:
      - 127.0.0.1:16379:6379
    volumes:
      - redis:/data
    healthcheck:
      # While Redis loads its data, it answers with an error.
      test: [CMD, redis-cli, -e, ping]
      interval: 5s
      timeout: 5s
      start_period: 60s

  worker:
    build: &build
      context: .
      dockerfile: deploy/Dockerfile
    command: [worker]
    restart: unless-stopped
    init: true
    deploy:
      replicas: 2
    environment:
      OPINERY_KAFKA: kafka:9092
      OPINERY_REDIS: redis://redis:6379/0
      OPINERY_MONITOR_PORT: "9464"
    depends_on: &servers
      kafka:
        condition: service_healthy
      redis:
        condition: service_healthy
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:9464/ready')"]
      interval: 10s
      timeout: 5s
      start_period: 60s
    stop_grace_period: 30s

  dashboard:
    build: *build
    # Other containers can reach it, so it needs a token. Each new container makes its own.
    entrypoint: [sh, -ec]
    command:
      - |
        [ -s token ] || (umask 077; python -c 'import secrets; print(secrets.token_hex(24))' > token)
        exec opinery serve --host 0.0.0.0
    restart: unless-stopped
    init: true
    ports:
      - 127.0.0.1:18080:18080
    environment:
      OPINERY_KAFKA: kafka:9092
      OPINERY_REDIS: redis://redis:6379/0
      OPINERY_HTTP_TOKEN_FILE: token
    depends_on: *servers
    healthcheck:
      test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 18080))"]
      interval: 10s
      timeout: 5s
      start_period: 30s

volumes:
  kafka:
  redis:
