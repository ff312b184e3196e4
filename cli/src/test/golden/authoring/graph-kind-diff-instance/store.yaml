apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: store}
spec:
  schema: {apiVersion: v1, kind: Store, spec: {persist: boolean}}
  resources:
    - id: disk
      includeWhen: ["${schema.spec.persist}"]
      template: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: "${schema.metadata.name}"}}
