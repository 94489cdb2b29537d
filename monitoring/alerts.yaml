groups:
  - name: facemetry
    rules:
      - alert: FacemetryServiceDown
        expr: max by (service) (up{job="facemetry"}) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "No replica of {{ $labels.service }} answers."
      - alert: FacemetryNotScraped
        expr: absent(facemetry_ready)
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: No service is scraped, so the other alerts cannot fire.
      - alert: FacemetryNotReady
        expr: max by (service) (facemetry_ready) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.service }} cannot reach the database or the artifact store."
      - alert: FacemetryAnalysisLate
        expr: max(facemetry_oldest_analysis_seconds) > 1800
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: An examination has waited half an hour. Look for a service that is down, or a full disk.
      - alert: FacemetryCallsFail
        expr: |
          sum(rate(facemetry_calls_total{code=~"INTERNAL|UNKNOWN|UNAVAILABLE|DATA_LOSS"}[10m]))
            / sum(rate(facemetry_calls_total[10m])) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: More than 5% of the calls fail through no fault of the caller.
      - alert: FacemetryJobsCrash
        # The second half sees the first crash, before which the series does not exist.
        expr: |
          increase(facemetry_jobs_total{outcome=~"CRASHED|INTERNAL"}[30m]) > 0
            or (facemetry_jobs_total{outcome=~"CRASHED|INTERNAL"} unless facemetry_jobs_total offset 30m)
        labels: {severity: warning}
        annotations:
          summary: A job failed by a fault of ours. Its recording is kept, and can be analysed again.
      - alert: FacemetryWorkersDie
        expr: sum(increase(facemetry_takeovers_total[1h])) > 5
        labels: {severity: warning}
        annotations:
          summary: Workers keep dying in mid-job. Look at their memory limit.
      - alert: FacemetryRetentionStalled
        expr: time() - max(facemetry_last_sweep_timestamp_seconds) > 3600
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Retention and pending erasures have not been applied for an hour.
