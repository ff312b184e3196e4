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
      image: string
    status:
      note: ready
  resources:
    - id: deployment
      template:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: ${schema.metadata.name}
          annotations:
            folded: >-
              served from
              ${schema.spec.imgae} today
            quoted: "日本語 \"${shema.spec.image}\""
            call: ${schema.spec.image.lowerAsci()}
            open: ${schema.spec.image +}
        spec:
          replicas: ${schema.spec.image}
          pasued: true
      readyWhen:
        - ${deployment.status.readyReplica > 0}
