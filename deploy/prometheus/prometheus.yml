global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yaml

scrape_configs:
  # The alerts and the dashboard expect this name.
  - job_name: orderd
    # Any address but loopback needs an admin key: orderd key new --admin --read-only
    authorization:
      credentials_file: /run/secrets/metrics_key
    static_configs:
      - targets: [orderd:8080]
