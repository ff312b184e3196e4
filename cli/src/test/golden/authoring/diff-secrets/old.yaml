apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: vault}
spec:
  schema: {apiVersion: v1, kind: Vault, spec: {password: string}}
  resources:
    - {id: secret, template: {apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {pin: "1234", password: "${schema.spec.password}"}}}
    - id: reader
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: r}
        data: {open: plain, cut: "${string(secret.data.pin).substring(1)}", echo: "x-${schema.spec.password}"}
---
{apiVersion: kro.run/v1, kind: Vault, metadata: {name: v}, spec: {password: first-password}}
