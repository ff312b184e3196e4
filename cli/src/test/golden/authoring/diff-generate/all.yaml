apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: app}
spec:
  schema: {apiVersion: v1, kind: App}
  resources:
    - id: login
      forEach: [{name: '${["kept", "rotated"]}'}]
      generate: {password: {length: 40}}
      template: {apiVersion: v1, kind: Secret, metadata: {name: "${name}"}}
    - id: retired
      template: {apiVersion: v1, kind: Secret, metadata: {name: retired}}
    - id: overwritten
      template: {apiVersion: v1, kind: Secret, metadata: {name: overwritten}, stringData: {password: chosen}}
    - id: url
      template:
        apiVersion: v1
        kind: Secret
        metadata: {name: url}
        stringData: {url: "db://app:${string(retired.data.password)}@db"}
---
{apiVersion: kro.run/v1, kind: App, metadata: {name: a, namespace: shop, annotations: {jackdaw.dev/rotate: rotated=1}}, spec: {}}
