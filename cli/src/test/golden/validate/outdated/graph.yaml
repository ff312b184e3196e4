apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: web
spec:
  schema:
    apiVersion: v1alpha1
    kind: Web
    spec:
      replicas: integer
  resources:
    - id: deployment
      template:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: ${schema.metadata.name}
        spec:
          replicas: "{{ schema.spec.replicas }}"
      readyWhen:
        - ${deployment.status.readyReplicas == schema.spec.replicas}
    - id: ingress
      template:
        apiVersion: extensions/v1beta1
        kind: Ingress
        metadata:
          name: ${schema.metadata.name}
