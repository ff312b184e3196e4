apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: jackdaw:model-storage
  labels:
    rbac.kro.run/aggregate-to-controller: "true"
rules:
- apiGroups:
  - platform.example.com
  resources:
  - xaimodelstorages
  verbs:
  - get
  - list
  - watch
  - patch
- apiGroups:
  - platform.example.com
  resources:
  - xaimodelstorages/status
  verbs:
  - update
- apiGroups:
  - s3.aws.m.upbound.io
  resources:
  - buckets
  verbs:
  - get
  - list
  - watch
  - create
  - patch
- apiGroups:
  - kms.aws.m.upbound.io
  resources:
  - keys
  verbs:
  - get
  - list
  - watch
  - create
  - patch
- apiGroups:
  - iam.aws.m.upbound.io
  resources:
  - roles
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
