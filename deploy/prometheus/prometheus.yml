global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yaml

scrape_configs:
  # The alerts and the dashboard expect this name.
  - job_name: orderd
    static_configs:
      - targets: [orderd:8080]
