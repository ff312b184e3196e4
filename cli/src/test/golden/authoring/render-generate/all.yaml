apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: app}
spec:
  schema: {apiVersion: v1, kind: App}
  resources:
    - id: login
      forEach: [{name: '${["kept", "rotated"]}'}]
      generate: {password: {}}
      template: {apiVersion: v1, kind: Secret, metadata: {name: "${name}"}}
    - id: retired
      generate: {password: {}}
      template: {apiVersion: v1, kind: Secret, metadata: {name: retired}}
    - id: overwritten
      generate: {password: {}}
      template: {apiVersion: v1, kind: Secret, metadata: {name: overwritten}}
    - id: url
      template:
        apiVersion: v1
        kind: Secret
        metadata: {name: url}
        stringData: {url: "db://app:${string(retired.data.password)}@db"}
---
{apiVersion: kro.run/v1, kind: App, metadata: {name: a, namespace: shop}, spec: {}}
