# orderd on its embedded store, and a Prometheus that watches it. Make a key for the shop, and one for Prometheus:
#   docker compose -f deploy/compose.yaml run --rm orderd key new --tenant shop
#   export METRICS_KEY=$(docker compose -f deploy/compose.yaml run --rm -T orderd key new --admin --read-only)
name: orderd

services:
  orderd:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      ORDERD_LOG_FORMAT: json
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - data:/data
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    restart: unless-stopped
    # Requests in flight get up to 15 s to finish.
    stop_grace_period: 30s

  prometheus:
    image: prom/prometheus:v3.5.0
    ports:
      - 127.0.0.1:9090:9090
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - metrics:/prometheus
    secrets:
      - metrics_key
    restart: unless-stopped

secrets:
  metrics_key:
    environment: METRICS_KEY

volumes:
  data:
  metrics:
