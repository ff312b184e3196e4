apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: store}
spec:
  schema:
    apiVersion: v1
    kind: Store
    spec: {keep: boolean | default=true}
  resources:
    - id: right
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: ${schema.metadata.name}-right
          annotations:
            kro.run/deletion-policy: "${schema.spec.keep ? 'Orphaned' : 'Delete'}"
    - id: wrong
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: ${schema.metadata.name}-wrong
          annotations:
            kro.run/deletion-policy: "${schema.spec.keep ? 'Retain' : 'Delete'}"
    - id: claim
      template:
        apiVersion: v1
        kind: PersistentVolumeClaim
        metadata:
          name: ${schema.metadata.name}-data
          annotations:
            kro.run/deletion-policy: "${schema.spec.keep ? 'Orphaned' : 'Delete'}"
        spec:
          accessModes: [ReadWriteOnce]
          resources: {requests: {storage: 1Gi}}
    - id: misspelt
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: ${schema.metadata.name}-misspelt
          annotations:
            kro.run/deletion-policy: "${schema.spec.keep ? 'Orphanned' : 'Delete'}"
