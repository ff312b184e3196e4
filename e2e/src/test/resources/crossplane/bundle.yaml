apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata: {name: bundles.test.jackdaw.dev}
spec:
  group: test.jackdaw.dev
  names: {kind: Bundle, plural: bundles}
  defaultCompositionRef: {name: bundle}
  versions:
    - name: v1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                value: {type: string, default: plain}
                keys: {type: array, items: {type: string}}
            status: {type: object, properties: {seen: {type: integer}}}
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: bundle}
spec:
  compositeTypeRef: {apiVersion: test.jackdaw.dev/v1, kind: Bundle}
  pipeline:
    - step: compose
      functionRef: {name: puppet}
      input: {apiVersion: test.jackdaw.dev/v1, kind: Input, data: {edition: first}}
    - step: judge
      functionRef: {name: puppet}
