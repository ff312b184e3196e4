apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata: {name: crates.example.com}
spec:
  group: example.com
  names: {kind: Crate, plural: crates}
  conversion: {strategy: Webhook}
  versions:
    - name: v1alpha1
      served: false
      referenceable: false
      deprecationWarning: Gone.
      schema: {openAPIV3Schema: {type: object}}
    - name: v1beta1
      served: true
      referenceable: false
      deprecated: true
      deprecationWarning: Use v1.
      schema: {openAPIV3Schema: {type: object}}
    - {name: v1, served: true, referenceable: true, schema: {openAPIV3Schema: {type: object}}}
    - {name: v1, served: true, referenceable: false, schema: {openAPIV3Schema: {type: object}}}
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: earlier}
spec:
  compositeTypeRef: {apiVersion: example.com/v1beta1, kind: Crate}
  pipeline: [{step: make, functionRef: {name: make}}]
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: misspelt}
spec:
  compositeTypeRef: {apiVersion: example.com/v1beta, kind: Crate}
  pipeline: [{step: make, functionRef: {name: make}}]
---
apiVersion: pkg.crossplane.io/v1
kind: Function
metadata: {name: make}
spec: {package: example.com/make:v1}
---
{apiVersion: example.com/v1beta1, kind: Crate, metadata: {name: deprecated}, spec: {}}
---
{apiVersion: example.com/v1alpha1, kind: Crate, metadata: {name: unserved}, spec: {}}
