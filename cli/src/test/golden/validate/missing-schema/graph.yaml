apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: site
spec:
  schema:
    apiVersion: v1alpha1
    kind: Site
  resources:
    - id: bucket
      template:
        apiVersion: storage.example.com/v1
        kind: Bucket
        metadata:
          name: ${schema.metadata.name}
        spec:
          regoin: north
    - id: app
      template:
        apiVersion: apps/v1
        kind: Deploymnet
        metadata:
          name: ${schema.metadata.name}
