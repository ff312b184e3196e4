summary: A refused apply, a failing expression, and two instances that want one object.
definitions:
  - apiVersion: kro.run/v1alpha1
    kind: ResourceGraphDefinition
    metadata: {name: failures}
    spec:
      schema:
        apiVersion: v1alpha1
        kind: Mishap
        spec: {target: string, key: string | default=share, divisor: integer | default=1}
        status: {sound: "${sound.metadata.name}"}
      resources:
        - id: frail
          template:
            apiVersion: v1
            kind: ConfigMap
            metadata: {name: "${schema.spec.target}"}
            data: "${{schema.spec.key: string(6 / schema.spec.divisor)}}"
        - id: sound
          template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}-sound"}}
instances:
  - {apiVersion: kro.run/v1alpha1, kind: Mishap, metadata: {name: refused}, spec: {target: a, key: not a key}}
  - {apiVersion: kro.run/v1alpha1, kind: Mishap, metadata: {name: failing}, spec: {target: b}}
  - {apiVersion: kro.run/v1alpha1, kind: Mishap, metadata: {name: rival}, spec: {target: c}}
objects:
  - {apiVersion: kro.run/v1alpha1, kind: Mishap, metadata: {name: refused}, status: {state: ERROR}}
  - {apiVersion: kro.run/v1alpha1, kind: Mishap, metadata: {name: failing}, status: {state: ACTIVE}}
  - {apiVersion: kro.run/v1alpha1, kind: Mishap, metadata: {name: rival}, status: {state: ACTIVE}}
then:
  - patch: {apiVersion: kro.run/v1alpha1, kind: Mishap, name: rival, merge: {spec: {target: b}}}
    objects:
      - {apiVersion: kro.run/v1alpha1, kind: Mishap, metadata: {name: rival}, status: {state: ERROR}}
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: b, labels: {kro.run/instance-name: failing}}}
  - patch: {apiVersion: kro.run/v1alpha1, kind: Mishap, name: failing, merge: {spec: {divisor: 0}}}
    objects:
      - {apiVersion: kro.run/v1alpha1, kind: Mishap, metadata: {name: failing}, status: {state: ERROR}}
  - patch: {apiVersion: kro.run/v1alpha1, kind: Mishap, name: rival, merge: {spec: {target: c}}}
  - patch: {apiVersion: kro.run/v1alpha1, kind: Mishap, name: failing, merge: {spec: {divisor: 2}}}
    objects:
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: b}, data: {share: "3"}}
