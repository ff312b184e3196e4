apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: shop}
spec:
  schema:
    apiVersion: v1alpha1
    kind: Shop
    types:
      Port: {name: string, number: integer}
    spec:
      image: string | required=true
      size: integer | default=2
      timeout: string
      legacy: boolean | default=false
      motd: string
      ports: "[]Port"
  resources:
    - id: settings
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: "${schema.metadata.name}"}
        data: {image: "${schema.spec.image}", replicas: "${string(schema.spec.size)}"}
