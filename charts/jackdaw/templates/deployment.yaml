{{- $pod := .Values.deployment }}
{{- $probePort := .Values.config.healthProbeBindAddress | toString | splitList ":" | last | int }}
{{- $volumes := $pod.extraVolumes | default list }}
{{- $mounts := $pod.extraVolumeMounts | default list }}
{{- $hasTmp := false }}
{{- range $mounts }}
  {{- $hasTmp = or $hasTmp (eq (clean .mountPath) "/tmp") }}
{{- end }}
{{- if not $hasTmp }}
  {{- $volumes = append $volumes (dict "name" "jackdaw-tmp" "emptyDir" dict) }}
  {{- $mounts = append $mounts (dict "name" "jackdaw-tmp" "mountPath" "/tmp") }}
{{- end }}
{{- if and (include "jackdaw.webhook" .) .Values.webhook.tlsSecret }}
  {{- $volumes = append $volumes (dict "name" "jackdaw-webhook-tls" "secret" (dict "secretName" .Values.webhook.tlsSecret)) }}
  {{- $mounts = append $mounts (dict "name" "jackdaw-webhook-tls" "mountPath" "/tls/webhook" "readOnly" true) }}
{{- end }}
{{- if or .Values.crossplane.functions .Values.crossplane.tlsSecret }}
  {{- $secret := .Values.crossplane.tlsSecret | default (include "jackdaw.suffixed" (list . "tls-client")) }}
  {{- $volumes = append $volumes (dict "name" "jackdaw-tls" "secret" (dict "secretName" $secret)) }}
  {{- $mounts = append $mounts (dict "name" "jackdaw-tls" "mountPath" "/tls/client" "readOnly" true) }}
{{- end -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "jackdaw.fullname" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "jackdaw.labels" (list .) | nindent 4 }}
spec:
  replicas: {{ $pod.replicaCount }}
  strategy:
    {{- if .Values.config.enableLeaderElection }}
    {{- /* The defaults, spelt out: a server-side apply could not otherwise remove them for Recreate. */}}
    type: RollingUpdate
    {{- /* On the host's network, a new pod may have no node until an old one frees its port. */}}
    rollingUpdate: {maxSurge: 25%, maxUnavailable: {{ if $pod.hostNetwork }}1{{ else }}25%{{ end }}}
    {{- else }}
    type: Recreate
    {{- end }}
  selector:
    matchLabels:
      {{- include "jackdaw.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "jackdaw.labels" (list . $pod.podLabels (include "jackdaw.selector" . | fromYaml)) | nindent 8 }}
      {{- with $pod.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "jackdaw.serviceAccount" . }}
      {{- if .Values.serviceAccount.automountServiceAccountToken }}
      automountServiceAccountToken: true
      {{- else if kindIs "bool" .Values.serviceAccount.automount }}
      automountServiceAccountToken: {{ .Values.serviceAccount.automount }}
      {{- end }}
      {{- with .Values.imagePullSecrets }}
      imagePullSecrets:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with $pod.podSecurityContext }}
      securityContext:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- include "jackdaw.given" (list $pod
        "nodeSelector" "tolerations" "affinity" "topologySpreadConstraints" "priorityClassName"
        "hostNetwork" "dnsPolicy" "terminationGracePeriodSeconds") | nindent 6 }}
      containers:
        - name: jackdaw
          image: {{ include "jackdaw.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            {{- include "jackdaw.arguments" . | nindent 12 }}
          {{- with $pod.extraEnv }}
          env:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          ports:
            - {name: metricsport, containerPort: {{ $pod.containerPort }}, protocol: TCP}
            {{- if include "jackdaw.webhook" . }}
            - {name: webhook, containerPort: {{ int .Values.webhook.port }}, protocol: TCP}
            {{- end }}
          {{- with $probePort }}
          startupProbe:
            httpGet: {path: /healthz, port: {{ . }}}
            periodSeconds: 2
            timeoutSeconds: 5
            {{- /* Five minutes. A starved node that kills a starting JVM only has to start it again. */}}
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /healthz, port: {{ . }}}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: {{ . }}}
            timeoutSeconds: 5
          {{- end }}
          {{- include "jackdaw.given" (list $pod "resources" "securityContext") | nindent 10 }}
          volumeMounts:
            {{- toYaml $mounts | nindent 12 }}
      volumes:
        {{- toYaml $volumes | nindent 8 }}
