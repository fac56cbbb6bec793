apiVersion: apps/v1
kind: Deployment
metadata:
  name: etcd-skew-web
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/name: etcd-skew, app.kubernetes.io/component: web }
  template:
    metadata:
      labels: { app.kubernetes.io/name: etcd-skew, app.kubernetes.io/component: web }
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      volumes:
        - { name: config, configMap: { name: etcd-skew } }
      containers:
        - name: web
          image: etcd-skew
          args: [serve, --no-ingest]
          env:
            - { name: ETCD_SKEW_CONFIG, value: /etc/etcd-skew/etcd-skew.yaml }
          envFrom:
            - secretRef: { name: etcd-skew } # DATABASE_URL, PUBLIC_URL and any tokens
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          resources:
            requests: { cpu: 100m, memory: 450Mi }
            limits: { memory: 1Gi }
          volumeMounts:
            - { name: config, mountPath: /etc/etcd-skew }
          ports:
            - { name: http, containerPort: 3000 }
          startupProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 2
            failureThreshold: 90
          # A started replica serves its last snapshot through a database outage, so it stays ready.
          readinessProbe:
            httpGet: { path: /healthz, port: http }
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
---
apiVersion: v1
kind: Service
metadata:
  name: etcd-skew
spec:
  selector: { app.kubernetes.io/name: etcd-skew, app.kubernetes.io/component: web }
  ports:
    - { name: http, port: 80, targetPort: http }
