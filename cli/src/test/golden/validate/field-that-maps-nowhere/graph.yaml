apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: shop}
spec:
  schema:
    apiVersion: v1
    kind: Shop
    spec: {replicas: integer}
    previousVersions:
      - apiVersion: v1alpha1
        spec: {size: integer}
        conversion: {}
  resources:
    - {id: settings, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}}
