apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: store}
spec:
  schema:
    apiVersion: v1
    kind: Store
    spec: {keep: boolean | default=true}
  resources:
    - id: ours
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: ${schema.metadata.name}-ours
          annotations:
            kro.run/deletion-policy: Orphan
    - id: flag
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: ${schema.metadata.name}-flag
          annotations:
            kro.run/deletion-policy: ${schema.spec.keep}
    - id: label
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: ${schema.metadata.name}-label
          labels:
            kro.run/deletion-policy: Orphaned
    - id: typo
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: ${schema.metadata.name}-typo
          annotations:
            kro.run/deletionPolicy: Orphaned
    - id: both
      deletionPolicy: Orphan
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: ${schema.metadata.name}-both
          annotations:
            kro.run/deletion-policy: Delete
    - id: replaced
      updatePolicy: Recreate
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: ${schema.metadata.name}-replaced
          annotations:
            kro.run/deletion-policy: Orphaned
