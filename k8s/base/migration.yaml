apiVersion: batch/v1
kind: Job
metadata: {name: facemetry-migrate}
spec:
  backoffLimit: 20
  ttlSecondsAfterFinished: 300  # A job cannot be changed, so it goes before the next upgrade.
  template:
    metadata:
      labels: {app.kubernetes.io/component: migrate}
    spec:
      restartPolicy: OnFailure
      containers:
        - name: main
          image: facemetry
          args: [admin, migrate, --no-token]  # A token would end up in the cluster's logs.
          envFrom:
            - configMapRef: {name: facemetry}
            - secretRef: {name: facemetry-store}
            - secretRef: {name: facemetry-database}
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {memory: 1Gi}
