apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: cactus
spec:
  schema:
    apiVersion: v1alpha1
    kind: Cactus
    plural: cactuses
    metadata:
      validation:
        name: maxLength=20
    status:
      note: ${graphengine.metadata.name} costs ${
  resources:
    - id: graphengine
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: ${schema.metadata.name}
        data:
          open: echo ${HOME
          escaped: echo ${"${"}HOME
