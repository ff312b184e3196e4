# The permissions of a kro that was installed with rbac.mode=aggregation.
apiVersion: v1
kind: Namespace
metadata: {name: kro-system}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: kro, namespace: kro-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "kro:controller"}
aggregationRule:
  clusterRoleSelectors:
    - matchLabels: {rbac.kro.run/aggregate-to-controller: "true"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: "kro:controller"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "kro:controller"}
subjects: [{kind: ServiceAccount, name: kro, namespace: kro-system}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kro:controller:static
  labels: {rbac.kro.run/aggregate-to-controller: "true"}
rules:
  - {apiGroups: [kro.run], resources: [resourcegraphdefinitions], verbs: &all [get, list, watch, create, update, patch, delete]}
  - {apiGroups: [kro.run], resources: [resourcegraphdefinitions/status], verbs: [get, patch, update]}
  - {apiGroups: [kro.run], resources: [resourcegraphdefinitions/finalizers], verbs: [update]}
  - {apiGroups: [internal.kro.run], resources: [graphrevisions], verbs: *all}
  - {apiGroups: [internal.kro.run], resources: [graphrevisions/status], verbs: [get, patch, update]}
  - {apiGroups: [internal.kro.run], resources: [graphrevisions/finalizers], verbs: [update]}
  - {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: *all}
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: *all}
  - {apiGroups: [""], resources: [configmaps], verbs: *all}
  - {apiGroups: [""], resources: [events], verbs: [create, patch]}
---
# cel-random-namespaced-function is the one test that brings no role for its kind.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kro:controller:cel-random-namespaced-function
  labels: {rbac.kro.run/aggregate-to-controller: "true"}
rules:
  - {apiGroups: [test.kro.run], resources: [randomfnapps], verbs: [get, list, watch, patch]}
  - {apiGroups: [test.kro.run], resources: [randomfnapps/status], verbs: [update]}
