apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: jackdaw:eks-cluster-stack
  labels:
    rbac.kro.run/aggregate-to-controller: "true"
rules:
- apiGroups:
  - platform.example.com
  resources:
  - eksclusterstacks
  verbs:
  - get
  - list
  - watch
  - patch
- apiGroups:
  - platform.example.com
  resources:
  - eksclusterstacks/status
  verbs:
  - update
- apiGroups:
  - eks.services.k8s.aws
  resources:
  - clusters
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- apiGroups:
  - eks.services.k8s.aws
  resources:
  - nodegroups
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
