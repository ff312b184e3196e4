apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: pipeline
spec:
  schema:
    apiVersion: v1alpha1
    kind: Pipeline
    spec:
      worker: rgd.worker | required=true
  resources:
    - id: worker
      template:
        apiVersion: kro.run/v1alpha1
        kind: Worker
        metadata:
          name: ${schema.metadata.name}
        spec: ${schema.spec.worker}
