apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: misused
spec:
  rollout: {batch: 0%, progressDeadline: 10, onFailure: rollback}
  schema:
    apiVersion: v1
    kind: Misused
    spec: {size: integer, name: string}
    validations:
      - rule: self.spec.sise > 0
      - rule: self.spec.size
      - rule: ${self.spec.size > 0}
      - rule: self.status.state == "ACTIVE"
      - message: no rule
  resources:
    - id: values
      def:
        twice: ${schema.spec.size * 2}
    - id: shapeless
      readyWhen: ["${true}"]
      deletionPolicy: Orphan
      def:
        not-a-name: 1
        nothing: null
        amount: ${quantity("1Gi")}
    - id: selected
      externalRef: {apiVersion: v1, kind: ConfigMap, metadata: {selector: {}}, optional: true}
    - id: reader
      dependsOn: [valeus, "${values}"]
      readyWhen: ["${has(resources.values)}"]
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: reader}
        data:
          wrongType: ${values.twice}
          misspelt: ${values.twise}
          unknown: ${string(resources.?valeus.hasValue())}
          both: '${has(resources.values) ? string(values.twice) : ""}'
          whole: ${string(size(resources))}
    - {id: hen, dependsOn: [egg], def: {a: 1}}
    - {id: egg, dependsOn: [hen], def: {a: 1}}
