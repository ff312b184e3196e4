apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: misspelt}
spec:
  rollout: {strategy: manual}
  schema: {apiVersion: v1, kind: Misspelt}
---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: both}
spec:
  rollout: {strategy: Manual, batch: 2}
  schema: {apiVersion: v1, kind: Both}
---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: sound
  annotations: {kro.run/allow-breaking-changes: change-3ab7e415ed03}
spec:
  rollout: {strategy: Manual}
  schema: {apiVersion: v1, kind: Sound}
