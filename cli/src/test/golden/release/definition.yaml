apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: release}
spec:
  schema: {apiVersion: v1, kind: Release}
  resources:
    - id: claim
      readiness: Auto
      failWhen:
        - when: ${claim.status.phase == "Lost"}
          message: the volume of ${claim.metadata.name} has gone
      template: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}}
    - id: notes
      dependsOn: [claim]
      template: {apiVersion: v1, kind: ConfigMap, metadata: {name: notes}}
---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: product}
spec:
  schema: {apiVersion: v1, kind: Product}
  resources:
    - id: release
      template: {apiVersion: kro.run/v1, kind: Release, metadata: {name: inner}, spec: {}}
