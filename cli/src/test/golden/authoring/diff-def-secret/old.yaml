apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: login}
spec:
  schema: {apiVersion: v1, kind: Login}
  resources:
    - {id: fixed, def: {password: hunter2}}
    - {id: joined, def: {line: "admin:${fixed.password}"}}
    - id: secret
      template: {apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {line: "${joined.line}"}}
