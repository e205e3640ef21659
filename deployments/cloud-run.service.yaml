# Fill in the words in capitals, then: gcloud run services replace deployments/cloud-run.service.yaml
# It is closed three times: internal ingress, no invoker in cloud-run.policy.yaml, and keys required.
apiVersion: serving.knative.dev/v1
kind: Service
metadata:
  name: memport
  annotations:
    run.googleapis.com/ingress: internal
spec:
  template:
    metadata:
      annotations:
        autoscaling.knative.dev/minScale: "1"
        autoscaling.knative.dev/maxScale: "4"
        # Embedding goes on between requests.
        run.googleapis.com/cpu-throttling: "false"
        # A bucket can be mounted only there.
        run.googleapis.com/execution-environment: gen2
        run.googleapis.com/cloudsql-instances: PROJECT:REGION:INSTANCE
    spec:
      serviceAccountName: memport@PROJECT.iam.gserviceaccount.com
      containerConcurrency: 40
      timeoutSeconds: 900
      containers:
        - image: IMAGE
          ports:
            # Over HTTP/1, Cloud Run refuses bodies of more than 32 MiB, and so large imports.
            - name: h2c
              containerPort: 8787
          resources:
            limits:
              cpu: "2"
              memory: 2Gi
          env:
            - name: MEM_PORT_AUTH
              value: required
            - name: MEM_PORT_PUBLIC_URL
              value: https://ADDRESS
            - name: MEM_PORT_TRUSTED_PROXIES
              value: "1"
            # Cloud Run stops sending calls before it stops an instance, and then gives it only ten seconds.
            - name: MEM_PORT_DRAIN_SECONDS
              value: "0"
            - name: MEM_PORT_DB_URL
              valueFrom:
                secretKeyRef: {name: memport-db-url, key: latest}
            - name: MEM_PORT_ADMIN_PASSWORD
              valueFrom:
                secretKeyRef: {name: memport-admin-password, key: latest}
          # The copies made before an overwrite must outlive the instance.
          volumeMounts:
            - {name: backups, mountPath: /data/backups}
          startupProbe:
            httpGet: {path: /ready}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /health}
            periodSeconds: 30
            timeoutSeconds: 20
      volumes:
        - name: backups
          csi:
            driver: gcsfuse.run.googleapis.com
            volumeAttributes: {bucketName: BUCKET, mountOptions: "uid=10001"}
