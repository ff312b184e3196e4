apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: site
spec:
  serviceAccountName: ${schema.spec.account}
  serviceAccountNamespace: platform
  schema: {apiVersion: v1, kind: Site}
  resources:
    - id: web
      adoptionPolicy: adopt
      updatePolicy: Recreate
      deletionPolicy: Orphan
      ignoreFields:
        - spec.replicas
        - metadata.annotations["example.com/restarted-at"]
        - spec.template.spec.containers[0].resources.limits.cpu
        - spec.replica
        - .spec.replicas
        - /spec/replicas
        - spec.template.spec.containers.image
        - spec.template.spec.containers[*]
        - spec.template.spec.containers[*].name
        - spec.template.spec.containers[*].args[0]
        - spec.selector.matchLabels.app
        - spec.replicas[0]
        - metadata.labels
        - status.replicas
        - metadata.labels["app.kubernetes.io/managed-by"]
      template: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}}
    - id: settings
      deletionPolicy: Orphan
      externalRef: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}
---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: tenant
spec:
  serviceAccountName: deployer
  schema: {apiVersion: v1, kind: Tenant, scope: Cluster}
