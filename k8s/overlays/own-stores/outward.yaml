# Replace the block with the addresses of your database, S3 server and OIDC provider.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: outward}
spec:
  podSelector:
    matchExpressions: [{key: app.kubernetes.io/component, operator: NotIn, values: [gateway, dask, dask-worker]}]
  policyTypes: [Egress]
  egress:
    - to: [{ipBlock: {cidr: 192.0.2.0/24}}]
      ports: [{port: 443}, {port: 5432}]
