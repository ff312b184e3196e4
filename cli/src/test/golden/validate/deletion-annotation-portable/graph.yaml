apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: store}
spec:
  schema:
    apiVersion: v1
    kind: Store
    spec: {keep: boolean | default=true}
  resources:
    - id: kept
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: ${schema.metadata.name}-kept
          annotations:
            kro.run/deletion-policy: Orphaned
