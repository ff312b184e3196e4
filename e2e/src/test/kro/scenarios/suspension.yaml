summary: An instance that is suspended while it is edited, and one that is created suspended.
definitions:
  - apiVersion: kro.run/v1alpha1
    kind: ResourceGraphDefinition
    metadata: {name: suspension}
    spec:
      schema: {apiVersion: v1alpha1, kind: Sleeper, spec: {word: string}, status: {word: "${dream.data.word}"}}
      resources:
        - id: dream
          template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}"}, data: {word: "${schema.spec.word}"}}
instances:
  - {apiVersion: kro.run/v1alpha1, kind: Sleeper, metadata: {name: later}, spec: {word: one}}
  - {apiVersion: kro.run/v1alpha1, kind: Sleeper, metadata: {name: always, annotations: {kro.run/reconcile: Disabled}}, spec: {word: one}}
objects:
  - {apiVersion: kro.run/v1alpha1, kind: Sleeper, metadata: {name: later}, status: {state: ACTIVE, word: one}}
  - {apiVersion: kro.run/v1alpha1, kind: Sleeper, metadata: {name: always, finalizers: [kro.run/finalizer]}}
then:
  - patch: {apiVersion: kro.run/v1alpha1, kind: Sleeper, name: later, merge: {metadata: {annotations: {kro.run/reconcile: suspended}}, spec: {word: two}}}
    objects:
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: later}, data: {word: one}}
  - patch: {apiVersion: kro.run/v1alpha1, kind: Sleeper, name: later, merge: {metadata: {annotations: null}}}
    objects:
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: later}, data: {word: two}}
