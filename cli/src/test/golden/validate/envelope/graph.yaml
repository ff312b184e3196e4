apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: Web_App
spec:
  schema:
    apiVersion: v1alpha1
    kind: Web
resources: []
