apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: jackdaw:graph:quotas:platform
  labels:
    rbac.kro.run/aggregate-to-controller: "true"
rules:
- apiGroups:
  - kro.run
  resources:
  - graphs
  verbs:
  - get
  - list
  - watch
  - patch
- apiGroups:
  - kro.run
  resources:
  - graphs/status
  verbs:
  - update
- apiGroups:
  - ""
  resources:
  - namespaces
  verbs:
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - resourcequotas
  verbs:
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - serviceaccounts
  resourceNames:
  - quota-writer
  verbs:
  - get
  - impersonate
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: jackdaw:graph:quotas:platform:account
rules:
- apiGroups:
  - ""
  resources:
  - namespaces
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - resourcequotas
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: jackdaw:graph:quotas:platform:account
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: jackdaw:graph:quotas:platform:account
subjects:
- kind: ServiceAccount
  name: quota-writer
  namespace: platform
