apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: plan}
spec:
  schema: {apiVersion: v1, kind: Plan, spec: {tier: string | required=true}}
  resources:
    - id: settings
      template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}"}, data: {tier: "${schema.spec.tier}"}}
---
{apiVersion: kro.run/v1, kind: Plan, metadata: {name: current}, spec: {tier: gold}}
---
{apiVersion: kro.run/v1, kind: Plan, metadata: {name: retired}, spec: {tier: tin}}
