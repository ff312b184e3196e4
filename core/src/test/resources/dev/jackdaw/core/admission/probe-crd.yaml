apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: probes.admission.example.com}
spec:
  group: admission.example.com
  scope: Namespaced
  names: {kind: Probe, plural: probes}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            status: {type: object, properties: {count: {type: integer}}}
            spec:
              type: object
              default: {}
              properties:
                size: {type: integer, default: 2, minimum: 1, maximum: 5}
                small: {type: integer, format: int32}
                ratio: {type: number, minimum: 0, exclusiveMinimum: true, multipleOf: 0.25}
                weight: {type: number}
                flag: {type: boolean}
                word: {type: string, minLength: 2, maxLength: 3, pattern: "^[^x]"}
                tier: {type: string, enum: [gold, silver]}
                maybe: {type: string, nullable: true, default: given}
                port: {x-kubernetes-int-or-string: true}
                anything: {x-kubernetes-preserve-unknown-fields: true}
                open:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties: {closed: {type: object, properties: {a: {type: integer}}}}
                empty: {type: object}
                counts: {type: object, maxProperties: 2, additionalProperties: {type: integer}}
                filled: {type: array, items: {type: integer, default: 7}}
                tags: {type: array, maxItems: 3, x-kubernetes-list-type: set, items: {type: string}}
                ports:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [port, protocol]
                  items:
                    type: object
                    required: [port]
                    properties: {port: {type: integer}, protocol: {type: string, default: TCP}}
                either:
                  type: object
                  properties: {a: {type: integer}, b: {type: integer}}
                  oneOf: [{required: [a]}, {required: [b]}]
                odd: {type: integer, anyOf: [{maximum: 3}, {minimum: 7}], not: {enum: [2]}}
                range:
                  type: object
                  properties: {low: {type: integer}, high: {type: integer, default: 10}}
                  x-kubernetes-validations: [{rule: self.low <= self.high}, {rule: self != oldSelf}]
                bytes: {type: string, format: byte}
                date: {type: string, format: date}
                time: {type: string, format: date-time}
                span: {type: string, format: duration}
                uuid: {type: string, format: uuid}
                ip: {type: string, format: ipv4}
                custom: {type: string, format: made-up}
