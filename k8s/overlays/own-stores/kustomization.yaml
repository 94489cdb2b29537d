# For a hospital's own PostgreSQL and S3. Copy this folder, and replace each example.org.
namespace: facemetry
resources: [../../base, outward.yaml]
images:
  - {name: facemetry, newName: registry.example.org/facemetry, newTag: 0.1.0}
configMapGenerator:
  - name: facemetry
    behavior: merge
    literals:
      - FACEMETRY_S3_URL=https://s3.example.org
patches:
  - target: {kind: HorizontalPodAutoscaler, name: facemetry-(api|gateway|worker|models)}
    patch: |
      - {op: replace, path: /spec/minReplicas, value: 2}
