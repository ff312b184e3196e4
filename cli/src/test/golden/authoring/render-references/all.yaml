apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: digest}
spec:
  schema: {apiVersion: v1, kind: Digest}
  resources:
    - {id: main, externalRef: {apiVersion: v1, kind: Secret, metadata: {name: main}}}
    - id: parts
      externalRef:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          namespace: shop
          selector:
            matchLabels: {team: a}
            matchExpressions: [{key: old, operator: DoesNotExist}, {key: tier, operator: NotIn, values: [x, z]}]
    - id: digest
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: digest}
        data: {main: "${string(main.data.key)}", parts: "${parts.map(p, p.metadata.name).join(',')}", uid: "${schema.metadata.uid}"}
---
{apiVersion: kro.run/v1, kind: Digest, metadata: {name: d, namespace: shop}}
