{{- define "jackdaw.name" -}}
{{ .Values.nameOverride | default .Chart.Name | trunc 63 | trimSuffix "-" }}
{{- end }}

{{- define "jackdaw.fullname" -}}
{{- $name := include "jackdaw.name" . }}
{{- $usual := contains $name .Release.Name | ternary .Release.Name (print .Release.Name "-" $name) }}
{{- .Values.fullnameOverride | default $usual | trunc 63 | trimSuffix "-" }}
{{- end }}

{{/* Takes the root and a suffix. A name too long for a Service ends in a hash, to stay distinct. */}}
{{- define "jackdaw.suffixed" -}}
{{- $name := print (include "jackdaw.fullname" (first .)) "-" (last .) }}
{{- le (len $name) 63 | ternary $name (print (trunc 54 $name) "-" (sha256sum $name | trunc 8)) }}
{{- end }}

{{- define "jackdaw.serviceAccount" -}}
{{- $usual := .Values.serviceAccount.create | ternary (include "jackdaw.fullname" .) "default" }}
{{- .Values.serviceAccount.name | default $usual }}
{{- end }}

{{/* Not empty if the feature gate GraphKind is on. */}}
{{- define "jackdaw.graphKind" -}}
{{- $gates := .Values.config.featureGates | default dict }}
{{- if eq (hasKey $gates "GraphKind" | ternary $gates.GraphKind $gates.AllAlpha | toString | lower) "true" }}on{{ end }}
{{- end }}

{{/* Not empty if the webhook is on. An upgrade with --reuse-values may bring no values for it. */}}
{{- define "jackdaw.webhook" -}}
{{- if (.Values.webhook).enabled }}on{{ end }}
{{- end }}

{{- define "jackdaw.selector" -}}
app.kubernetes.io/name: {{ include "jackdaw.name" . | quote }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* A value as text. Helm reads numbers as floats, and would print a million as 1e+06. */}}
{{- define "jackdaw.text" -}}
{{ kindIs "string" . | ternary . (toJson .) }}
{{- end }}

{{/* Takes the root, then any maps of further labels. The later ones win. */}}
{{- define "jackdaw.labels" -}}
{{- $ := first . }}
{{- $labels := dict
  "app.kubernetes.io/version" ($.Chart.AppVersion | replace "+" "_")
  "app.kubernetes.io/component" "controller"
  "app.kubernetes.io/part-of" "jackdaw" }}
{{- if $.Values.metadata.includeHelmChart }}
  {{- $_ := set $labels "helm.sh/chart" (print $.Chart.Name "-" $.Chart.Version | replace "+" "_") }}
{{- end }}
{{- if $.Values.metadata.includeManagedBy }}
  {{- $_ := set $labels "app.kubernetes.io/managed-by" $.Release.Service }}
{{- end }}
{{- range concat (list $.Values.additionalLabels (include "jackdaw.selector" $ | fromYaml)) (rest .) }}
  {{- range $key, $value := . }}
    {{- if not (kindIs "invalid" $value) }}
      {{- $_ := set $labels $key (include "jackdaw.text" $value) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- toYaml $labels }}
{{- end }}

{{/* Takes a map, then keys, and prints those entries that are not empty. */}}
{{- define "jackdaw.given" -}}
{{- $given := dict }}
{{- range $key := rest . }}
  {{- with get (first $) $key }}
    {{- $_ := set $given $key . }}
  {{- end }}
{{- end }}
{{- with $given }}{{ toYaml . }}{{ end }}
{{- end }}

{{/* Of a function's Deployment, Service and Secret. Takes the root and the function's name. */}}
{{- define "jackdaw.function.name" -}}
{{ include "jackdaw.suffixed" (list (first .) (print "fn-" (last .))) }}
{{- end }}
