---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: added}
spec:
  schema:
    apiVersion: v1
    kind: Cactus
    spec: {size: string}
---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: changed}
spec:
  schema:
    apiVersion: v1
    kind: Fern
    plural: ferns
---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: spelt-out}
spec:
  schema:
    apiVersion: v1
    kind: Palm
    spec: {size: string}
---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: named}
spec:
  schema:
    apiVersion: v1
    kind: Reed
    spec: {size: string}
