summary: An instance that has only its first child until the first edit.
definitions:
  - apiVersion: kro.run/v1alpha1
    kind: ResourceGraphDefinition
    metadata: {name: half-created}
    spec:
      schema: {apiVersion: v1alpha1, kind: Sluice, spec: {open: boolean}, status: {pool: "${pool.metadata.name}"}}
      resources:
        - id: gate
          readyWhen: ["${gate.data.open == 'true'}"]
          template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}-gate"}, data: {open: "${string(schema.spec.open)}"}}
        - id: pool
          template: {apiVersion: v1, kind: Secret, metadata: {name: "${gate.metadata.name}-pool"}}
instances:
  - {apiVersion: kro.run/v1alpha1, kind: Sluice, metadata: {name: demo}, spec: {open: false}}
objects:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: demo-gate}}
  - {apiVersion: kro.run/v1alpha1, kind: Sluice, metadata: {name: demo}, status: {state: IN_PROGRESS}}
absent:
  - {apiVersion: v1, kind: Secret, name: demo-gate-pool}
then:
  - patch: {apiVersion: kro.run/v1alpha1, kind: Sluice, name: demo, merge: {spec: {open: true}}}
    objects:
      - {apiVersion: kro.run/v1alpha1, kind: Sluice, metadata: {name: demo}, status: {state: ACTIVE, pool: demo-gate-pool}}
