# Every value of kro's chart is accepted. The manual's docs/reference/chart.md lists what differs.

nameOverride: ""
fullnameOverride: ""
# On every object, and on the pods.
additionalLabels: {}
metadata:
  includeHelmChart: true
  includeManagedBy: true

image:
  # No image is published: push one to your own registry, and name it here.
  repository: jackdaw
  # Empty for the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

crds:
  # The CRDs of definitions and revisions. They are upgraded with the chart, and never deleted.
  install: true

serviceAccount:
  create: true
  # Empty for the full name, or for `default` if none is created.
  name: ""
  annotations: {}

rbac:
  # aggregation: its own needs, and the roles that `jackdaw rbac` prints. unrestricted: everything.
  mode: aggregation
  # Plurals in the group kro.run that `edit` and `admin` may write. "*" includes definitions.
  editableResources: []

impersonation:
  # The account of instances whose definition names none.
  defaultServiceAccount: ""
  # Other accounts that the controller may act as, by name, in any namespace.
  serviceAccounts: []

deployment:
  replicaCount: 1
  # The port that the metrics Service targets. config.metricsBindAddress moves the listener.
  containerPort: 8078
  podAnnotations: {}
  podLabels: {}
  podSecurityContext:
    seccompProfile:
      type: RuntimeDefault
  securityContext:
    runAsUser: 65532
    runAsNonRoot: true
    readOnlyRootFilesystem: true
    allowPrivilegeEscalation: false
    privileged: false
    capabilities:
      drop: [ALL]
  # The request covers about 1,000 instances. The heap may grow to about 70% of the memory limit.
  resources:
    requests:
      cpu: 256m
      memory: 192Mi
    limits:
      memory: 1024Mi
  nodeSelector:
    kubernetes.io/os: linux
  tolerations: []
  affinity: {}
  topologySpreadConstraints: []
  priorityClassName: ""
  hostNetwork: false
  dnsPolicy: ClusterFirst
  # Longer than config.gracefulShutdownTimeout, so that the Lease is released.
  terminationGracePeriodSeconds: 70
  # Flags. They come last, and so win.
  extraArgs: []
  extraEnv: []
  extraVolumes: []
  extraVolumeMounts: []

podDisruptionBudget:
  enabled: false
  maxUnavailable: 1
  # If set, it takes the place of maxUnavailable.
  minAvailable: ""

# Each of these is a flag in docs/reference/controller.md.
config:
  enableLeaderElection: true
  # Empty for the release's. It must be that of any kro in the cluster.
  leaderElectionNamespace: ""
  leaderElectionLeaseDuration: 15s
  leaderElectionRenewDeadline: 10s
  leaderElectionRetryPeriod: 2s
  # With more than one, instances are divided among the replicas.
  shards: 1
  metricsBindAddress: ":8078"
  healthProbeBindAddress: ":8079"
  gracefulShutdownTimeout: 60s
  allowCRDDeletion: false
  # Confirm holds an indirect deletion of data until it is approved. Automatic is kro's behaviour.
  prunePolicy: Confirm
  # More API groups whose objects hold no data, and are pruned without approval.
  statelessAPIGroups: []
  resourceGraphDefinitionConcurrentReconciles: 8
  dynamicControllerConcurrentReconciles: 64
  # With the feature gate GraphKind.
  graphConcurrentReconciles: 16
  applyConcurrency: 16
  # For one expression. With 0, only the budget of a whole reconcile applies.
  celCostLimit: 0
  watchSyncTimeout: 30s
  dynamicControllerRateLimiterMinDelay: 200ms
  dynamicControllerRateLimiterMaxDelay: 30s
  logLevel: info
  logEncoder: console
  development: false
  rgd:
    maxCollectionSize: 1000
    maxCollectionDimensionSize: 10
    maxGraphRevisions: 5
  instance:
    requeueInterval: 3s
  # Such as {InstanceConditionMetrics: true}.
  featureGates: {}

# Converts between the versions of a kind. It listens only while a version has a `conversion`.
webhook:
  enabled: true
  # On the pod. The API server must be able to connect to it.
  port: 9443
  # A Secret of yours with ca.crt, tls.crt and tls.key. If this is empty, the controller makes a CA.
  tlsSecret: ""

crossplane:
  # Also runs Crossplane's compositions.
  enabled: false
  # Crossplane's own kinds, for a cluster that has no Crossplane.
  installCRDs: false
  # A Secret of yours with the controller's ca.crt, tls.crt and tls.key. Each function then needs a
  # tlsSecret. If this is empty, the chart makes them all, which needs Helm to reach the cluster.
  tlsSecret: ""
  # By the name that Compositions use:
  #   function-auto-ready:
  #     image: function-auto-ready:v0.7.0
  #     # Optional: replicaCount, args, env, resources, serviceAccountName, tlsSecret
  functions: {}

metrics:
  service:
    create: false
    type: ClusterIP
    port: 8078
    labels: {}
    annotations: {}
  # This and prometheusRule need the Prometheus Operator's CRDs.
  serviceMonitor:
    enabled: false
    additionalLabels: {}
    interval: 1m
    scrapeTimeout: 10s
    telemetryPath: /metrics
    targetLabels: []
    metricRelabelings: []
    relabelings: []
  prometheusRule:
    enabled: false
    additionalLabels: {}
  # A ConfigMap for Grafana's sidecar.
  dashboard:
    enabled: false
    labels:
      grafana_dashboard: "1"
    annotations: {}
