# No Composition names a Namespace, but an earlier one may have made some.
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata: {name: yards.example.com}
spec:
  scope: Cluster
  group: example.com
  names: {kind: Yard, plural: yards}
  versions:
    - {name: v1, served: true, referenceable: true, schema: {openAPIV3Schema: {type: object}}}
