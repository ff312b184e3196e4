apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: shop
  annotations: {jackdaw.dev/lint-ignore: "unchecked-kind:quiet"}
spec:
  schema: {apiVersion: v1, kind: Shop}
  resources:
    - id: monitor
      deferSchemaResolution: true
      template: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: web}}
    - id: typo
      deferSchemaResolution: true
      externalRef: {apiVersion: apps/v1, kind: Deploymnet, metadata: {name: web}}
    - id: quiet
      deferSchemaResolution: true
      template: {apiVersion: monitoring.coreos.com/v1, kind: PodMonitor, metadata: {name: web}}
