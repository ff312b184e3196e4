summary: A cluster-scoped instance with a cluster-scoped child, and a namespaced one with children elsewhere.
existing:
  - {apiVersion: v1, kind: Namespace, metadata: {name: far-east}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: far-west}}
definitions:
  - apiVersion: kro.run/v1alpha1
    kind: ResourceGraphDefinition
    metadata: {name: cluster-scope}
    spec:
      schema:
        apiVersion: v1beta1
        group: example.com
        kind: Estate
        scope: Cluster
        shortNames: [est]
        categories: [land]
        metadata: {labels: {team: land}, annotations: {note: kept}}
        additionalPrinterColumns: [{name: Home, type: string, jsonPath: .spec.home}]
        spec: {home: string | required=true}
        status: {deed: "${deed.metadata.namespace}"}
      resources:
        - id: rights
          template: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: "estate-${schema.metadata.name}"}, rules: []}
        - id: deed
          template: {apiVersion: v1, kind: ConfigMap, metadata: {name: deed, namespace: "${schema.spec.home}"}, data: {role: "${rights.metadata.name}"}}
  - apiVersion: kro.run/v1alpha1
    kind: ResourceGraphDefinition
    metadata: {name: other-namespaces}
    spec:
      schema: {apiVersion: v1alpha1, kind: Outpost, spec: {places: "[]string", sizes: "[]integer"}}
      resources:
        - id: posts
          forEach: [{place: "${schema.spec.places}"}, {size: "${schema.spec.sizes}"}]
          template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "post-${string(size)}", namespace: "${place}"}}
instances:
  - {apiVersion: example.com/v1beta1, kind: Estate, metadata: {name: manor}, spec: {home: far-east}}
  - {apiVersion: kro.run/v1alpha1, kind: Outpost, metadata: {name: demo}, spec: {places: [far-west, cluster-scope, far-east], sizes: [1, 2]}}
objects:
  - {apiVersion: example.com/v1beta1, kind: Estate, metadata: {name: manor}, status: {state: ACTIVE, deed: far-east}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: post-2, labels: {kro.run/collection-index: "3"}}}
then:
  - patch: {apiVersion: kro.run/v1alpha1, kind: Outpost, name: demo, merge: {spec: {places: [cluster-scope, far-west], sizes: [2]}}}
    objects:
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: post-2, labels: {kro.run/collection-index: "0"}}}
    absent:
      - {apiVersion: v1, kind: ConfigMap, name: post-1}
  - patch: {apiVersion: example.com/v1beta1, kind: Estate, name: manor, merge: {spec: {home: cluster-scope}}}
    objects:
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: deed}}
