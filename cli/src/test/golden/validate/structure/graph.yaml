apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: web
spec:
  schema:
    apiVersion: v1alpha1
    kind: Web
    spec:
      size: number
      name: string | requried=true
      port: integer | default=0 minimum=1
  resources:
    - id: first
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: ${second.metadata.name}
    - id: second
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: ${first.metadata.name}
    - id: my-space
      template:
        apiVersion: v1
        kind: Namespace
        metadata:
          name: ${schema.metadata.name}
          namespace: default
    - id: empty
