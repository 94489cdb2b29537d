# A scrape job for Kubernetes. The files are FACEMETRY_METRICS_TOKEN and the site's ca.crt.
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: facemetry
    scheme: https
    authorization: {credentials_file: /etc/prometheus/facemetry/metrics-token}
    tls_config: {ca_file: /etc/prometheus/facemetry/ca.crt, server_name: facemetry-api}
    kubernetes_sd_configs:
      - role: pod
        namespaces: {names: [facemetry]}
    relabel_configs:
      - {source_labels: [__meta_kubernetes_pod_container_port_name], regex: health, action: keep}
      - {source_labels: [__meta_kubernetes_pod_label_app_kubernetes_io_component], target_label: service}
