# What kro-values.yaml must come to, by kind and name: maps as subsets, lists and scalars exactly.
ServiceAccount/runner:
  metadata: {annotations: {role: platform}, labels: {team: platform}}
ClusterRole/platform-cluster-role:
  rules: [{apiGroups: ["*"], resources: ["*"], verbs: ["*"]}]
ClusterRoleBinding/platform-cluster-role-binding:
  roleRef: {name: platform-cluster-role}
  subjects: [{kind: ServiceAccount, name: runner, namespace: kro-system}]
Service/platform-metrics:
  metadata: {labels: {scraped: "yes"}, annotations: {owner: platform}}
  spec: {type: NodePort, ports: [{name: metrics, port: 80, targetPort: metricsport, protocol: TCP}]}
ServiceMonitor/platform:
  metadata: {labels: {release: prometheus}}
  spec:
    targetLabels: [team]
    endpoints:
      - port: metrics
        path: /metrics
        interval: 30s
        scrapeTimeout: 5s
        metricRelabelings: [{action: labeldrop, regex: host}]
        relabelings: [{targetLabel: cluster, replacement: east}]
Deployment/platform:
  spec:
    replicas: 2
    selector: {matchLabels: {app.kubernetes.io/name: graphs}}
    template:
      metadata: {annotations: {scrape: "true"}, labels: {team: platform, tier: control}}
      spec:
        serviceAccountName: runner
        automountServiceAccountToken: true
        imagePullSecrets: [{name: mirror}]
        securityContext: {fsGroup: 1000}
        nodeSelector: {pool: system}
        tolerations: [{key: system, operator: Exists}]
        affinity: {podAntiAffinity: {}}
        topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}]
        priorityClassName: system-cluster-critical
        hostNetwork: true
        dnsPolicy: ClusterFirstWithHostNet
        volumes: [{name: scratch, emptyDir: {}}]
container:
  imagePullPolicy: Always
  env: [{name: TZ, value: UTC}]
  ports: [{name: metricsport, containerPort: 9078, protocol: TCP}, {name: webhook, containerPort: 9443, protocol: TCP}]
  livenessProbe: {httpGet: {path: /healthz, port: 9079}}
  readinessProbe: {httpGet: {path: /readyz, port: 9079}}
  securityContext: {runAsUser: 1000, readOnlyRootFilesystem: true}
  resources: {limits: {cpu: 1000m, memory: 2Gi}}
  volumeMounts: [{name: scratch, mountPath: /tmp}]
  args:
    - --allow-crd-deletion=true
    - --apply-concurrency=20
    - --cel-cost-limit=1000000
    - --dynamic-controller-concurrent-reconciles=1
    - --dynamic-controller-rate-limiter-max-delay=1000s
    - --dynamic-controller-rate-limiter-min-delay=50ms
    - --feature-gates=CELOmitFunction=true,InstanceConditionEvents=false
    - --graceful-shutdown-timeout=25s
    - --health-probe-bind-address=:9079
    - --instance-requeue-interval=0
    - --leader-elect=true
    - --leader-election-lease-duration=1m30s
    - --leader-election-namespace=kube-system
    - --leader-election-renew-deadline=20s
    - --leader-election-retry-period=4s
    - --metrics-bind-address=:9078
    - --prune-policy=Confirm
    - --resource-graph-definition-concurrent-reconciles=1
    - --rgd-max-collection-dimension-size=4
    - --rgd-max-collection-size=2000000
    - --rgd-max-graph-revisions=3
    - --shards=1
    - --watch-sync-timeout=45s
    - --webhook-bind-address=:9443
    - --webhook-ca-secret=kro-system/platform-webhook-ca
    - --webhook-service=kro-system/platform-webhook
    - --zap-devel=true
    - --zap-encoder=json
    - --zap-log-level=2
