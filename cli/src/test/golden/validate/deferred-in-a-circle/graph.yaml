apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: hen}
spec:
  schema: {apiVersion: v1, kind: Hen, spec: {lays: boolean}}
  resources:
    - id: egg
      deferSchemaResolution: true
      includeWhen: ["${schema.spec.lays}"]
      template: {apiVersion: kro.run/v1, kind: Egg, metadata: {name: "${schema.metadata.name}"}}
---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: egg}
spec:
  schema: {apiVersion: v1, kind: Egg}
  resources:
    - id: chick
      template: {apiVersion: kro.run/v1, kind: Hen, metadata: {name: chick}, spec: {lays: false}}
