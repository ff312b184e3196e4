apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: hen
spec:
  schema:
    apiVersion: v1alpha1
    kind: Hen
  resources:
    - id: egg
      template:
        apiVersion: kro.run/v1alpha1
        kind: Egg
        metadata:
          name: ${schema.metadata.name}
---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: egg
spec:
  schema:
    apiVersion: v1alpha1
    kind: Egg
  resources:
    - id: hen
      template:
        apiVersion: kro.run/v1alpha1
        kind: Hen
        metadata:
          name: ${schema.metadata.name}
