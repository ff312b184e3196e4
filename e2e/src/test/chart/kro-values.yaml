# Every value of kro's chart, most of them away from their defaults.
nameOverride: graphs
fullnameOverride: platform
additionalLabels: {team: platform}
metadata: {includeHelmChart: false, includeManagedBy: false}
image: {repository: mirror/kro/kro, tag: v0.9.4, pullPolicy: Always, ko: true}
imagePullSecrets: [{name: mirror}]
serviceAccount:
  {create: true, name: runner, annotations: {role: platform}, automount: true, automountServiceAccountToken: true}
rbac: {mode: unrestricted}
deployment:
  replicaCount: 2
  containerPort: 9078
  podAnnotations: {scrape: "true"}
  podLabels: {tier: control}
  podSecurityContext: {fsGroup: 1000}
  securityContext: {runAsUser: 1000}
  resources: {requests: {cpu: 256m, memory: 128Mi}, limits: {cpu: 1000m, memory: 2Gi}}
  nodeSelector: {pool: system}
  tolerations: [{key: system, operator: Exists}]
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname}]
  topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}]
  priorityClassName: system-cluster-critical
  hostNetwork: true
  dnsPolicy: ClusterFirstWithHostNet
  extraVolumes: [{name: scratch, emptyDir: {}}]
  extraVolumeMounts: [{name: scratch, mountPath: /tmp}]
  extraEnv: [{name: TZ, value: UTC}]
debug:
  pprof: {enabled: true, port: 6061, service: {enabled: true, type: ClusterIP}}
config:
  metricsBindAddress: :9078
  healthProbeBindAddress: :9079
  enableLeaderElection: true
  leaderElectionNamespace: kube-system
  leaderElectionLeaseDuration: 1m30s
  leaderElectionRenewDeadline: 20s
  leaderElectionRetryPeriod: 4s
  enableControllerWarmup: true
  gracefulShutdownTimeout: 25s
  allowCRDDeletion: true
  resourceGraphDefinitionConcurrentReconciles: 1
  resourceGraphDefinitionProgressRequeueDelay: 1s
  graphRevisionConcurrentReconciles: 2
  dynamicControllerConcurrentReconciles: 1
  dynamicControllerRateLimiterMinDelay: 50ms
  dynamicControllerRateLimiterMaxDelay: 1000s
  dynamicControllerRateLimiterRateLimit: 20
  dynamicControllerRateLimiterBurstLimit: 200
  dynamicControllerDefaultQueueMaxRetries: 5
  dynamicControllerDefaultResyncPeriod: 600
  applyConcurrency: 20
  celCostLimit: 1000000
  watchSyncTimeout: 45s
  clientQps: 12.5
  clientBurst: 30
  instance: {requeueInterval: 0}
  rgd: {maxCollectionSize: 2000000, maxCollectionDimensionSize: 4, maxGraphRevisions: 3}
  featureGates: {CELOmitFunction: true, InstanceConditionEvents: false}
  development: true
  logLevel: 2
  logEncoder: json
metrics:
  service: {create: true, type: NodePort, port: 80, labels: {scraped: "yes"}, annotations: {owner: platform}}
  serviceMonitor:
    enabled: true
    interval: 30s
    scrapeTimeout: 5s
    telemetryPath: /metrics
    additionalLabels: {release: prometheus}
    targetLabels: [team]
    metricRelabelings: [{action: labeldrop, regex: host}]
    relabelings: [{targetLabel: cluster, replacement: east}]
