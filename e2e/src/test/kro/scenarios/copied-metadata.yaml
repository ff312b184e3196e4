summary: Templates that copy the instance's labels and annotations, or set a label that the controller sets too.
definitions:
  - apiVersion: kro.run/v1alpha1
    kind: ResourceGraphDefinition
    metadata: {name: copied-metadata}
    spec:
      schema: {apiVersion: v1alpha1, kind: Mimic, spec: {word: string}}
      resources:
        - id: copy
          template:
            apiVersion: v1
            kind: ConfigMap
            metadata: {name: copy, labels: "${schema.metadata.labels}", annotations: "${schema.metadata.annotations}"}
            data: {word: "${schema.spec.word}"}
        - id: managed
          template:
            apiVersion: v1
            kind: ConfigMap
            metadata:
              name: managed
              labels: {app.kubernetes.io/managed-by: helm, applyset.kubernetes.io/part-of: other}
              ownerReferences: [{apiVersion: kro.run/v1alpha1, kind: Mimic, name: "${schema.metadata.name}", uid: "${schema.metadata.uid}"}]
        - id: second
          template: {apiVersion: v1, kind: ConfigMap, metadata: {name: second, labels: "${managed.metadata.labels}", annotations: "${managed.metadata.annotations}"}}
instances:
  - {apiVersion: kro.run/v1alpha1, kind: Mimic, metadata: {name: demo, labels: {team: red}, annotations: {note: kept}}, spec: {word: one}}
objects:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: copy, labels: {team: red}}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: second}}
then:
  - patch: {apiVersion: kro.run/v1alpha1, kind: Mimic, name: demo, merge: {metadata: {labels: {team: blue}}, spec: {word: two}}}
    objects:
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: copy, labels: {team: blue}}}
