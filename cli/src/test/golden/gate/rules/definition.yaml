apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: app}
spec:
  schema:
    apiVersion: v1
    kind: App
    spec:
      gpus: integer | default=1
      tier: string | default="plain"
      licence: string | default=""
      apiToken: string
  resources:
    - {id: settings, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}"}, data: {tier: "${schema.spec.tier}"}}}
    - {id: held, def: {licence: "${schema.spec.licence}"}}
    - {id: secret, template: {apiVersion: v1, kind: Secret, metadata: {name: "${schema.metadata.name}"}, stringData: {licence: "${held.licence}"}}}
    - {id: platform, externalRef: {apiVersion: v1, kind: ConfigMap, metadata: {name: platform}}}
    - {id: late, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}-late"}, data: {zone: "${platform.data.zone}"}}}
