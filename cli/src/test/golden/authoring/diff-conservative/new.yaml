---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: cactus}
spec:
  schema:
    apiVersion: v1
    kind: Cactus
    spec: {tags: "[]string"}
