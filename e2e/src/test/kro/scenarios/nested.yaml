summary: A child that is itself an instance.
definitions:
  - apiVersion: kro.run/v1alpha1
    kind: ResourceGraphDefinition
    metadata: {name: nested-inner}
    spec:
      schema: {apiVersion: v1alpha1, kind: Kernel, spec: {word: string, size: integer | default=3}, status: {word: "${core.data.word}"}}
      resources:
        - id: core
          template: {apiVersion: v1, kind: ConfigMap, metadata: {name: core}, data: {word: "${schema.spec.word}"}}
  - apiVersion: kro.run/v1alpha1
    kind: ResourceGraphDefinition
    metadata: {name: nested-outer}
    spec:
      schema: {apiVersion: v1alpha1, kind: Husk, spec: {word: string}, status: {word: "${echo.data.word}"}}
      resources:
        - id: kernel
          readyWhen: ["${kernel.status.state == 'ACTIVE'}"]
          template: {apiVersion: kro.run/v1alpha1, kind: Kernel, metadata: {name: inner}, spec: {word: "${schema.spec.word}"}}
        - id: echo
          template: {apiVersion: v1, kind: ConfigMap, metadata: {name: echo}, data: {word: "${kernel.status.word}"}}
instances:
  - {apiVersion: kro.run/v1alpha1, kind: Husk, metadata: {name: demo}, spec: {word: one}}
objects:
  - {apiVersion: kro.run/v1alpha1, kind: Husk, metadata: {name: demo}, status: {state: ACTIVE, word: one}}
then:
  - patch: {apiVersion: kro.run/v1alpha1, kind: Husk, name: demo, merge: {spec: {word: two}}}
    objects:
      - {apiVersion: kro.run/v1alpha1, kind: Husk, metadata: {name: demo}, status: {state: ACTIVE, word: two}}
