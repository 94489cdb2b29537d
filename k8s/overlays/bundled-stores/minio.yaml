apiVersion: apps/v1
kind: StatefulSet
metadata: {name: facemetry-minio}
spec:
  serviceName: facemetry-minio
  selector:
    matchLabels: {app.kubernetes.io/component: minio}
  template:
    metadata:
      labels: {app.kubernetes.io/component: minio}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: main
          image: minio
          args: [server, /data, --certs-dir=/tmp/certs]
          envFrom:
            - secretRef: {name: facemetry-minio}
          readinessProbe:
            httpGet: {path: /minio/health/ready, port: 9000, scheme: HTTPS}
          livenessProbe:
            httpGet: {path: /minio/health/live, port: 9000, scheme: HTTPS}
            initialDelaySeconds: 60
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: scratch, mountPath: /tmp, subPath: tmp}
            - {name: scratch, mountPath: /tmp/certs, subPath: certs}
            - {name: tls, mountPath: /tmp/certs/public.crt, subPath: tls.crt, readOnly: true}
            - {name: tls, mountPath: /tmp/certs/private.key, subPath: tls.key, readOnly: true}
      volumes:
        - name: scratch
          emptyDir: {}
        - name: tls
          secret: {secretName: facemetry-tls, defaultMode: 0440}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 500Gi}
---
apiVersion: v1
kind: Service
metadata: {name: facemetry-minio}
spec:
  selector: {app.kubernetes.io/component: minio}
  ports:
    - {name: minio, port: 9000}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: minio}
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/component: minio}
  ingress:
    - from:
        - podSelector:
            matchExpressions: [{key: app.kubernetes.io/component, operator: NotIn, values: [gateway, dask, dask-worker]}]
      ports: [{port: 9000}]
