# Put your load balancer or ingress before these. It must pass TLS through, or speak TLS to them.
apiVersion: v1
kind: Service
metadata: {name: facemetry-grpc}
spec:
  selector: {app.kubernetes.io/component: api}
  ports:
    - {name: grpc, port: 443, targetPort: 8443}
---
apiVersion: v1
kind: Service
metadata: {name: facemetry-http}
spec:
  selector: {app.kubernetes.io/component: gateway}
  ports:
    - {name: https, port: 443, targetPort: 8443}
