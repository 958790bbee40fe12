# docs/monitoring.md has a section for each alert, under its name.
groups:
  - name: orderd
    rules:
      - alert: OrderdDown
        expr: up{job="orderd"} == 0 or absent(up{job="orderd"})
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Prometheus cannot reach orderd {{ $labels.instance }}

      - alert: OrderdUnavailable
        expr: |
          sum by (job) (rate(orderd_orders_total{outcome="unavailable"}[5m]))
            / sum by (job) (rate(orderd_orders_total[5m])) > 0.01
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of new orders find the store or its lock unavailable"

      - alert: OrderdOverloaded
        expr: |
          sum by (job) (rate(orderd_orders_total{outcome="overloaded"}[5m]))
            / sum by (job) (rate(orderd_orders_total[5m])) > 0.01
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of new orders are turned away by a full queue"

      # A route's series for status 500 begins with its first error, which increase does not see.
      - alert: OrderdInternalErrors
        expr: |
          increase(orderd_http_request_duration_seconds_count{status="500"}[10m]) > 0
            or (orderd_http_request_duration_seconds_count{status="500"}
              unless last_over_time(orderd_http_request_duration_seconds_count{status="500"}[1h] offset 10m))
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.route }} met a bug on {{ $labels.instance }}"

      - alert: OrderdSlowCommits
        expr: histogram_quantile(0.99, sum by (job, le) (rate(orderd_commit_duration_seconds_bucket[5m]))) > 0.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One commit in a hundred takes over {{ $value | humanizeDuration }}

      - alert: OrderdBreakerOpen
        expr: orderd_breakers_open > 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} gets no answer from {{ $labels.node }}"

      - alert: OrderdScriptFailures
        expr: increase(orderd_redis_script_failures_total[5m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The Lua script {{ $labels.script }} keeps failing on {{ $labels.instance }}

      - alert: OrderdLockRenewalsFail
        expr: increase(orderd_lock_renewal_failures_total[10m]) > 2
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot renew its locks"

      - alert: OrderdExpiryLag
        expr: orderd_expiry_lag_seconds > 30
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: Lapsed holds keep their stock up to {{ $value | humanizeDuration }} too long

      # A record is counted once, often at start-up and so before the first scrape.
      - alert: OrderdSkippedRecords
        expr: orderd_skipped_records_total > 0
        labels: {severity: warning}
        annotations:
          summary: "On {{ $labels.instance }}, {{ $labels.chore }} went past records that it could not handle"

      - alert: OrderdKeysReloadFailed
        expr: orderd_keys_reload_failed > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} could not read its keys file, so revoked keys still work"

      - alert: OrderdClockOffset
        expr: abs(orderd_clock_offset_seconds) > 2
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The clocks of {{ $labels.instance }} and its store are {{ $value | humanizeDuration }} apart

  - name: orderd-webhooks
    rules:
      # Retries are at most 10 minutes apart, so one dead receiver keeps this true.
      - alert: OrderdWebhooksFailing
        expr: sum by (job) (increase(orderd_webhook_attempts_total{result="failed"}[15m])) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Requests to webhooks have been failing for half an hour

      - alert: OrderdWebhookDisabled
        expr: sum by (job, reason) (increase(orderd_webhook_disabled_total[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: "orderd has given up on a webhook: {{ $labels.reason }}"

  - name: orderd-mirror
    rules:
      - alert: OrderdMirrorLag
        expr: max by (job) (orderd_mirror_lag_seconds) > 60
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The MySQL mirror is {{ $value | humanizeDuration }} behind

      - alert: OrderdCompensationFailed
        expr: max by (job) (orderd_compensation_tasks{status="FAILED"}) > 0
        labels: {severity: critical}
        annotations:
          summary: "Compensation tasks that need a person: {{ $value }}"

      # The span is read from MySQL, so it also shows a fork that was found before the first scrape.
      - alert: OrderdMirrorFork
        expr: |
          sum by (job) (increase(orderd_mirror_forks_total[1d])) > 0
            or max by (job) (orderd_mirror_fork_timestamp_seconds{edge="until"} > 0) > time() - 86400
        labels: {severity: critical}
        annotations:
          summary: >-
            The store lost acknowledged writes. Orders that the mirror never saw may be gone
            {{- range printf `sort(max by (edge) (orderd_mirror_fork_timestamp_seconds{job=%q}) > 0)` $labels.job | query }}
            {{ .Labels.edge }} {{ .Value | humanizeTimestamp }}{{ end }}
