# With one PostgreSQL and one MinIO of its own. Copy this folder, and replace each example.org.
namespace: facemetry
resources: [../../base, postgres.yaml, minio.yaml]
images:
  - {name: facemetry, newName: registry.example.org/facemetry, newTag: 0.1.0}
  - {name: minio, newName: registry.example.org/minio, newTag: RELEASE.2025-01-20T14-49-07Z}
  - {name: postgres, newTag: "18"}
configMapGenerator:
  - name: facemetry
    behavior: merge
    literals:
      - FACEMETRY_S3_URL=https://facemetry-minio:9000
      - FACEMETRY_S3_CA=/tls/ca.crt
