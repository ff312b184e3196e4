{{- if include "jackdaw.webhook" . }}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "jackdaw.suffixed" (list . "webhook") }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "jackdaw.labels" (list .) | nindent 4 }}
spec:
  {{- /* A replica that cannot reconcile can still convert, and the whole cluster may be waiting for that. */}}
  publishNotReadyAddresses: true
  selector:
    {{- include "jackdaw.selector" . | nindent 4 }}
  ports:
    - {name: webhook, port: 443, targetPort: webhook, protocol: TCP}
{{- if not .Values.webhook.tlsSecret }}
{{- $role := print (include "jackdaw.fullname" .) ":webhook" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $role }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "jackdaw.labels" (list .) | nindent 4 }}
rules:
  {{- /* The Secret is created by an apply, so even `create` can be limited to its name. */}}
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [{{ include "jackdaw.suffixed" (list . "webhook-ca") | quote }}]
    verbs: [get, create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $role }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "jackdaw.labels" (list .) | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ quote $role }}}
subjects:
  - kind: ServiceAccount
    name: {{ include "jackdaw.serviceAccount" . }}
    namespace: {{ .Release.Namespace | quote }}
{{- end }}
{{- end }}
