{{- $name := include "jackdaw.fullname" . }}
{{- $editors := dict "rbac.authorization.k8s.io/aggregate-to-edit" "true" "rbac.authorization.k8s.io/aggregate-to-admin" "true" -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}-view
  labels:
    {{- include "jackdaw.labels" (list . $editors (dict "rbac.authorization.k8s.io/aggregate-to-view" "true")) | nindent 4 }}
rules:
  {{- /* A Graph may hold a Secret's manifest, so `view` must not read Graphs. */}}
  {{- $named := prepend (.Values.rbac.editableResources | default list) "resourcegraphdefinitions" | uniq }}
  - {apiGroups: [kro.run], resources: {{ empty (include "jackdaw.graphKind" .) | ternary (list "*") $named | toJson }}, verbs: [get, list, watch]}
{{- /* By name, since RBAC cannot say "all but definitions", and whoever writes one has the controller's rights. */}}
{{- with .Values.rbac.editableResources }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}-edit
  labels:
    {{- include "jackdaw.labels" (list $ $editors) | nindent 4 }}
rules:
  - {apiGroups: [kro.run], resources: {{ toJson . }}, verbs: [create, update, patch, delete, deletecollection]}
{{- end }}
