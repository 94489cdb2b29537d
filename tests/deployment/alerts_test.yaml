rule_files: [../../monitoring/alerts.yaml]
tests:
  - name: A store that is away, a first crash and a late analysis are each reported
    interval: 1m
    input_series:
      - {series: 'facemetry_ready{service="api",instance="a"}', values: 1 0x20}
      - {series: 'facemetry_ready{service="tracking",instance="b"}', values: 0x20}
      - {series: 'facemetry_ready{service="tracking",instance="c"}', values: 1x20}
      - {series: 'facemetry_jobs_total{outcome="CRASHED"}', values: _x5 1x15}
      - {series: 'facemetry_jobs_total{outcome="RECORDING_UNUSABLE"}', values: 0+1x20}
      - {series: facemetry_oldest_analysis_seconds, values: 1500+60x20}
    alert_rule_test:
      - {eval_time: 3m, alertname: FacemetryNotReady}
      - {eval_time: 3m, alertname: FacemetryJobsCrash}
      - {eval_time: 8m, alertname: FacemetryAnalysisLate}
      - eval_time: 15m
        alertname: FacemetryNotReady
        exp_alerts:
          - exp_labels: {severity: critical, service: api}
            exp_annotations: {summary: api cannot reach the database or the artifact store.}
      - eval_time: 15m
        alertname: FacemetryJobsCrash
        exp_alerts:
          - exp_labels: {severity: warning, outcome: CRASHED}
            exp_annotations:
              summary: A job failed by a fault of ours. Its recording is kept, and can be analysed again.
      - eval_time: 15m
        alertname: FacemetryAnalysisLate
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: An examination has waited half an hour. Look for a service that is down, or a full disk.
