{{/* The controller's command line, as a YAML list. */}}
{{- define "jackdaw.arguments" -}}
{{- $config := .Values.config }}
{{- $gates := list }}
{{- range $gate, $on := $config.featureGates }}
  {{- $gates = append $gates (print $gate "=" $on) }}
{{- end }}
{{- $flags := dict
  "metrics-bind-address" $config.metricsBindAddress
  "health-probe-bind-address" $config.healthProbeBindAddress
  "graceful-shutdown-timeout" $config.gracefulShutdownTimeout
  "allow-crd-deletion" $config.allowCRDDeletion
  "prune-policy" $config.prunePolicy
  "stateless-api-groups" ($config.statelessAPIGroups | default list | join ",")
  "resource-graph-definition-concurrent-reconciles" $config.resourceGraphDefinitionConcurrentReconciles
  "dynamic-controller-concurrent-reconciles" $config.dynamicControllerConcurrentReconciles
  "apply-concurrency" $config.applyConcurrency
  "cel-cost-limit" $config.celCostLimit
  "watch-sync-timeout" $config.watchSyncTimeout
  "dynamic-controller-rate-limiter-min-delay" $config.dynamicControllerRateLimiterMinDelay
  "dynamic-controller-rate-limiter-max-delay" $config.dynamicControllerRateLimiterMaxDelay
  "instance-requeue-interval" $config.instance.requeueInterval
  "rgd-max-collection-size" $config.rgd.maxCollectionSize
  "rgd-max-collection-dimension-size" $config.rgd.maxCollectionDimensionSize
  "rgd-max-graph-revisions" $config.rgd.maxGraphRevisions
  "zap-devel" $config.development
  "zap-encoder" $config.logEncoder
  "zap-log-level" $config.logLevel
  "feature-gates" (join "," $gates)
  "default-service-account" .Values.impersonation.defaultServiceAccount }}
{{- if include "jackdaw.graphKind" . }}
  {{- $flags = merge $flags (dict
    "graph-concurrent-reconciles" $config.graphConcurrentReconciles
    "controller-namespace" .Release.Namespace
    "controller-service-account" (include "jackdaw.serviceAccount" .)) }}
{{- end }}
{{- if $config.enableLeaderElection }}
  {{- $flags = merge $flags (dict
    "leader-elect" true
    "leader-election-namespace" ($config.leaderElectionNamespace | default .Release.Namespace)
    "leader-election-lease-duration" $config.leaderElectionLeaseDuration
    "leader-election-renew-deadline" $config.leaderElectionRenewDeadline
    "leader-election-retry-period" $config.leaderElectionRetryPeriod
    "shards" $config.shards) }}
{{- end }}
{{- if include "jackdaw.webhook" . }}
  {{- $own := empty .Values.webhook.tlsSecret }}
  {{- $flags = merge $flags (dict
    "webhook-service" (print .Release.Namespace "/" (include "jackdaw.suffixed" (list . "webhook")))
    "webhook-bind-address" (print ":" (int .Values.webhook.port))
    "webhook-ca-secret" ($own | ternary (print .Release.Namespace "/" (include "jackdaw.suffixed" (list . "webhook-ca"))) "")
    "webhook-cert-dir" ($own | ternary "" "/tls/webhook")) }}
{{- end }}

{{- $arguments := list }}
{{- range $flag, $value := $flags }}
  {{- $text := include "jackdaw.text" $value }}
  {{- if not (has $text (list "" "null")) }}
    {{- $arguments = append $arguments (print "--" $flag "=" $text) }}
  {{- end }}
{{- end }}
{{- if .Values.crossplane.enabled }}
  {{- $arguments = append $arguments "--enable-crossplane=true" }}
  {{- range $name, $_ := .Values.crossplane.functions }}
    {{- $service := include "jackdaw.function.name" (list $ $name) }}
    {{- $arguments = append $arguments (printf "--function=%s=%s.%s.svc:9443" $name $service $.Release.Namespace) }}
  {{- end }}
{{- end }}
{{- concat $arguments (.Values.deployment.extraArgs | default list) | toYaml }}
{{- end }}
