apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: helm
spec:
  schema:
    apiVersion: v1alpha1
    kind: Helm
  resources:
    - id: settings
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: {{ schema.spec.name }}
