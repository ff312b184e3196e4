apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: jackdaw:graph:restart-storefront:shop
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
  - configmaps
  verbs:
  - list
  - watch
- apiGroups:
  - apps
  resources:
  - deployments
  verbs:
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - serviceaccounts
  resourceNames:
  - restarter
  verbs:
  - get
  - impersonate
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: jackdaw:graph:restart-storefront:shop:account
  namespace: shop
rules:
- apiGroups:
  - ""
  resources:
  - configmaps
  resourceNames:
  - storefront
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - apps
  resources:
  - deployments
  resourceNames:
  - storefront
  verbs:
  - get
  - list
  - watch
  - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: jackdaw:graph:restart-storefront:shop:account
  namespace: shop
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: jackdaw:graph:restart-storefront:shop:account
subjects:
- kind: ServiceAccount
  name: restarter
  namespace: shop
