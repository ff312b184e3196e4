apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: web
spec:
  schema:
    apiVersion: v1alpha1
    kind: Web
    spec:
      names: "[]string"
  resources:
    - id: settings
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: ${a}-${b}
        data:
          note: '${a == b ? omit() : a}'
      forEach:
        - a: ${schema.spec.names}
        - b: ${schema.spec.names}
