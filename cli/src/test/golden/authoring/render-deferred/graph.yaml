apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: shop}
spec:
  schema: {apiVersion: v1, kind: Shop, spec: {monitored: boolean | default=false}}
  resources:
    - id: account
      template: {apiVersion: v1, kind: ServiceAccount, metadata: {name: "${schema.metadata.name}"}}
    - id: monitor
      deferSchemaResolution: true
      includeWhen: ["${schema.spec.monitored}"]
      template:
        apiVersion: monitoring.coreos.com/v1
        kind: ServiceMonitor
        metadata: {name: "${schema.metadata.name}"}
        spec: {endpoints: [{port: http}]}
---
{apiVersion: kro.run/v1, kind: Shop, metadata: {name: north, namespace: shop}, spec: {monitored: true}}
---
{apiVersion: kro.run/v1, kind: Shop, metadata: {name: south, namespace: shop}}
