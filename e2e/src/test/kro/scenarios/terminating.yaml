summary: An instance whose deletion is held between two waves after the first edit, and let go by the second.
definitions:
  - apiVersion: kro.run/v1alpha1
    kind: ResourceGraphDefinition
    metadata: {name: terminating}
    spec:
      schema:
        apiVersion: v1alpha1
        kind: Relay
        spec: {held: boolean | default=false}
        status: {last: "${last.metadata.name}"}
      resources:
        - id: first
          template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}-first"}}
        - id: middle
          template:
            apiVersion: v1
            kind: ConfigMap
            metadata: {name: "${first.metadata.name}-middle", finalizers: "${schema.spec.held ? ['example.com/hold'] : []}"}
        - id: last
          template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${middle.metadata.name}-last"}}
instances:
  - {apiVersion: kro.run/v1alpha1, kind: Relay, metadata: {name: staying}, spec: {}}
  - {apiVersion: kro.run/v1alpha1, kind: Relay, metadata: {name: leaving}, spec: {held: true}}
objects:
  - {apiVersion: kro.run/v1alpha1, kind: Relay, metadata: {name: staying}, status: {state: ACTIVE}}
  - {apiVersion: kro.run/v1alpha1, kind: Relay, metadata: {name: leaving}, status: {state: ACTIVE}}
then:
  - delete: {apiVersion: kro.run/v1alpha1, kind: Relay, name: leaving}
    objects:
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: leaving-first}}
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: leaving-first-middle, deletionGracePeriodSeconds: 0}}
      - {apiVersion: kro.run/v1alpha1, kind: Relay, metadata: {name: leaving}, status: {state: DELETING}}
    absent:
      - {apiVersion: v1, kind: ConfigMap, name: leaving-first-middle-last}
  - patch: {apiVersion: v1, kind: ConfigMap, name: leaving-first-middle, merge: {metadata: {finalizers: null}}}
    absent:
      - {apiVersion: v1, kind: ConfigMap, name: leaving-first}
      - {apiVersion: kro.run/v1alpha1, kind: Relay, name: leaving}
