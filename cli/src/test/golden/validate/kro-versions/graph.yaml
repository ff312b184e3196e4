apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: cactus
spec:
  schema:
    apiVersion: v1alpha1
    kind: Cactus
  resources:
    - id: graphengine
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: ${schema.metadata.name}
