apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: note}
spec:
  schema: {apiVersion: v1, kind: Note}
  resources:
    - {id: page, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}-page"}}}
---
{apiVersion: kro.run/v1, kind: Note, metadata: {name: one}, spec: {}}
