# A StatefulSet, so that each worker keeps its git cache. With two, one ingests and one stands by.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: etcd-skew-worker
spec:
  replicas: 1
  serviceName: etcd-skew-worker
  selector:
    matchLabels: { app.kubernetes.io/name: etcd-skew, app.kubernetes.io/component: worker }
  template:
    metadata:
      labels: { app.kubernetes.io/name: etcd-skew, app.kubernetes.io/component: worker }
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      volumes:
        - { name: config, configMap: { name: etcd-skew } }
      containers:
        - name: worker
          image: etcd-skew
          args: [worker]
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
            - { name: git-cache, mountPath: /data }
  volumeClaimTemplates:
    - metadata:
        name: git-cache
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 5Gi }
