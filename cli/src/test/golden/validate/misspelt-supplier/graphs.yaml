apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: database}
spec:
  schema: {apiVersion: v1alpha1, kind: Database, spec: {size: integer}}
  resources:
  - id: settings
    template: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}
---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: shop}
spec:
  schema: {apiVersion: v1alpha1, kind: Shop, spec: {size: integer}}
  resources:
  - id: database
    template:
      apiVersion: kro.run/v1alpha1
      kind: Databse
      metadata: {name: orders}
