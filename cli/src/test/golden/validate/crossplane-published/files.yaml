apiVersion: apiextensions.crossplane.io/v2
kind: Composition
metadata: {name: at-v2}
---
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata: {name: relics.example.com}
spec:
  group: example.com
  names: {kind: Relic, plural: relics}
  claimNames: {kind: RelicClaim, plural: relicclaims}
  versions: [{name: v1, served: true, referenceable: true, schema: {openAPIV3Schema: {type: object}}}]
---
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata: {name: misnamed}
spec:
  group: example.com
  names: {kind: Shelf, plural: shelves}
  versions:
    - {name: v1, served: true, referenceable: false}
    - {name: v2, served: true, referenceable: false, schema: {openAPIV3Schema: {properties: {spec: {type: strng}}}}}
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: misspelt}
spec:
  compositeTypeRef: {apiVersion: example.com/v2, kind: Relic}
  pipeline:
    - {step: ready, functionRef: {name: function-auto-redy}}
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: of-resources}
spec:
  compositeTypeRef: {apiVersion: example.com/v1, kind: Relic}
  mode: Resources
---
apiVersion: pkg.crossplane.io/v1
kind: Function
metadata: {name: function-auto-ready}
---
apiVersion: apiextensions.crossplane.io/v1
kind: Compositon
metadata: {name: misspelt}
---
apiVersion: apiextensions.crossplane.io/v1
kind: CompositionRevision
metadata: {name: passed-over}
