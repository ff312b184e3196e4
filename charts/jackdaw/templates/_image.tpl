{{/* A copy of kro's values names kro's image, or a mirror of it, which would run the wrong program. */}}
{{- define "jackdaw.image" -}}
{{- $repository := .Values.image.repository | default "jackdaw" }}
{{- $tag := .Values.image.tag | default "" | include "jackdaw.text" }}
{{- if regexMatch "(^|/)kro(/controller)?$" $repository }}
  {{- $repository = "jackdaw" }}
  {{- $tag = "" }}
{{- else if has (splitList "@" $tag | first) (list "${VERSION}" "v0.9.4" "0.9.4" "v0.10.0" "0.10.0") }}
  {{- $tag = "" }}
{{- end }}
{{- $repository }}:{{ $tag | default .Chart.AppVersion }}
{{- end }}
