{{- define "jackdaw.clusterRoleBinding" -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ .name }}
  labels:
    {{- include "jackdaw.labels" (list .root) | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ quote .role }}}
subjects:
  - kind: ServiceAccount
    name: {{ include "jackdaw.serviceAccount" .root }}
    namespace: {{ .root.Release.Namespace | quote }}
{{- end }}

{{- $name := include "jackdaw.fullname" . }}
{{- $unrestricted := eq (toString .Values.rbac.mode) "unrestricted" }}
{{- $role := print $name ($unrestricted | ternary "-cluster-role" ":controller") -}}
{{ include "jackdaw.clusterRoleBinding" (dict "root" . "role" $role "name" (print $role ($unrestricted | ternary "-binding" ""))) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $role }}
  labels:
    {{- include "jackdaw.labels" (list .) | nindent 4 }}
{{- if $unrestricted }}
rules:
  - {apiGroups: ["*"], resources: ["*"], verbs: ["*"]}
{{- else }}
{{- /* No `rules`, not even empty ones: Kubernetes fills them, and each upgrade would clear them. */}}
aggregationRule:
  clusterRoleSelectors:
    - matchLabels:
        rbac.kro.run/aggregate-to-controller: "true"
{{- /*
Bound directly, not aggregated. If a member goes together with the role above, Kubernetes may apply
the new rules after that role has gone, which leaves a stray that blocks the next installation.
*/}}
{{- $static := print $role ":static" }}
---
{{ include "jackdaw.clusterRoleBinding" (dict "root" . "role" $static "name" $static) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $static }}
  labels:
    {{- include "jackdaw.labels" (list .) | nindent 4 }}
rules:
  - {apiGroups: [kro.run], resources: [resourcegraphdefinitions], verbs: [list, watch, patch]}
  - {apiGroups: [kro.run], resources: [resourcegraphdefinitions/status, resourcegraphdefinitions/finalizers], verbs: [update]}
  - {apiGroups: [internal.kro.run], resources: [graphrevisions], verbs: [list, watch, create, patch, delete]}
  - {apiGroups: [internal.kro.run], resources: [graphrevisions/status], verbs: [update]}
  - {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [get, list, watch, create, update]}
  - {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions/status], verbs: [update]}
  {{- if or .Values.config.allowCRDDeletion .Values.crossplane.enabled }}
  - {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [delete]}
  {{- end }}
  {{- /* To notice a leader in any namespace. */}}
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [list, watch]}
  - {apiGroups: [""], resources: [events], verbs: [create, patch]}
  {{- with append (.Values.impersonation.serviceAccounts | default list) .Values.impersonation.defaultServiceAccount | compact | uniq }}
  - {apiGroups: [""], resources: [serviceaccounts], verbs: [get, impersonate], resourceNames: {{ toJson . }}}
  {{- end }}
  {{- if include "jackdaw.graphKind" . }}
  - {apiGroups: [kro.run], resources: [graphs], verbs: [list, watch, patch]}
  - {apiGroups: [kro.run], resources: [graphs/status], verbs: [update]}
  {{- /* A Graph may name any account of its namespace. */}}
  - {apiGroups: [""], resources: [serviceaccounts], verbs: [get, impersonate]}
  {{- end }}
  {{- if .Values.crossplane.enabled }}
  - {apiGroups: [apiextensions.crossplane.io], resources: [compositeresourcedefinitions], verbs: [list, watch, patch]}
  - {apiGroups: [apiextensions.crossplane.io], resources: [compositions], verbs: [list, watch]}
  - {apiGroups: [apiextensions.crossplane.io], resources: [compositionrevisions], verbs: [list, watch, create, update]}
  - apiGroups: [apiextensions.crossplane.io]
    resources:
      - compositeresourcedefinitions/status
      - compositeresourcedefinitions/finalizers
      - compositionrevisions/status
      - compositions/finalizers
    verbs: [update]
  - {apiGroups: [pkg.crossplane.io], resources: [functionrevisions], verbs: [list, watch]}
  {{- end }}
{{- end }}
