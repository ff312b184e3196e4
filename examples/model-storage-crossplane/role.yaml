apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: jackdaw:model-store
  labels:
    rbac.kro.run/aggregate-to-controller: "true"
rules:
- apiGroups:
  - platform.example.com
  resources:
  - modelstores
  verbs:
  - get
  - list
  - watch
  - patch
- apiGroups:
  - platform.example.com
  resources:
  - modelstores/status
  verbs:
  - update
- apiGroups:
  - storage.example.com
  resources:
  - xaimodelstorages
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - ""
  resources:
  - serviceaccounts
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- apiGroups:
  - apiextensions.k8s.io
  resources:
  - customresourcedefinitions
  resourceNames:
  - xaimodelstorages.storage.example.com
  verbs:
  - patch
- apiGroups:
  - storage.example.com
  resources:
  - xaimodelstorages/status
  verbs:
  - update
  - patch
- apiGroups:
  - storage.example.com
  resources:
  - xaimodelstorages/finalizers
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
  - delete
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
  - delete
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
