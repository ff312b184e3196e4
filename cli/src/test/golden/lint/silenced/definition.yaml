apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: quiet
  annotations:
    jackdaw.dev/lint-ignore: shared-name:first, unused-input:spec.idle, shared-nmae, bare-name:fourth
spec:
  schema: {apiVersion: v1, kind: Quiet, spec: {idle: string, spare: string}}
  resources:
    - {id: first, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: first}}}
    - {id: second, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: second}}}
    - {id: third, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: third}}}
