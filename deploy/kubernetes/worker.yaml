# Workers only: Kafka and Redis are yours. Build and push deploy/Dockerfile, and set the image and the addresses.
apiVersion: v1
kind: ConfigMap
metadata:
  name: opinery
data:
  OPINERY_KAFKA: kafka:9092
  OPINERY_REDIS: redis://redis:6379/0
  OPINERY_LOG_FORMAT: json
  OPINERY_MONITOR_HOST: 0.0.0.0 # for the kubelet and Prometheus
  OPINERY_MONITOR_PORT: "9464"
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: opinery-worker
spec:
  replicas: 2 # up to the number of partitions
  selector:
    matchLabels:
      app.kubernetes.io/name: opinery-worker
  template:
    metadata:
      labels:
        app.kubernetes.io/name: opinery-worker
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9464"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # a service named opinery would set OPINERY_* variables
      terminationGracePeriodSeconds: 15
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: opinery-worker
      containers:
        - name: worker
          image: opinery:0.1.0
          args: [worker]
          envFrom:
            - configMapRef:
                name: opinery
          ports:
            - name: monitor
              containerPort: 9464
          startupProbe:
            httpGet: { path: /live, port: monitor }
            periodSeconds: 2
            failureThreshold: 30
          livenessProbe:
            httpGet: { path: /live, port: monitor }
            periodSeconds: 10
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /ready, port: monitor }
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests: { cpu: 500m, memory: 512Mi }
            limits: { cpu: "1", memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
            - { name: secrets, mountPath: /run/secrets/opinery, readOnly: true }
      volumes:
        - name: tmp
          emptyDir: { sizeLimit: 16Mi }
        - name: secrets # passwords and certificates, as files: see docs/security.md
          secret: { secretName: opinery, optional: true, defaultMode: 0440 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: opinery-worker
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: opinery-worker
