summary: A definition that gains a field, loses a resource to includeWhen, is broken and is mended.
definitions:
  - apiVersion: kro.run/v1alpha1
    kind: ResourceGraphDefinition
    metadata: {name: edits}
    spec:
      schema: {apiVersion: v1alpha1, kind: Draft, spec: {extra: boolean | default=true}}
      resources:
        - id: text
          template: {apiVersion: v1, kind: ConfigMap, metadata: {name: text}}
        - id: extra
          includeWhen: ["${schema.spec.extra}"]
          template: {apiVersion: v1, kind: Secret, metadata: {name: extra}}
instances:
  - {apiVersion: kro.run/v1alpha1, kind: Draft, metadata: {name: demo}, spec: {}}
objects:
  - {apiVersion: v1, kind: Secret, metadata: {name: extra}}
then:
  - patch: {apiVersion: kro.run/v1alpha1, kind: ResourceGraphDefinition, name: edits, merge: {spec: {schema: {spec: {title: string | default=none}, status: {text: "${text.metadata.name}"}}}}}
    objects:
      - {apiVersion: kro.run/v1alpha1, kind: ResourceGraphDefinition, metadata: {name: edits}, status: {lastIssuedRevision: 2}}
  - patch: {apiVersion: kro.run/v1alpha1, kind: ResourceGraphDefinition, name: edits, merge: {spec: {schema: {status: {text: "${nothing.metadata.name}"}}}}}
    objects:
      - {apiVersion: kro.run/v1alpha1, kind: ResourceGraphDefinition, metadata: {name: edits}, status: {state: Inactive}}
  - patch: {apiVersion: kro.run/v1alpha1, kind: Draft, name: demo, merge: {spec: {extra: false}}}
    absent:
      - {apiVersion: v1, kind: Secret, name: extra}
  - patch: {apiVersion: kro.run/v1alpha1, kind: ResourceGraphDefinition, name: edits, merge: {spec: {schema: {status: {text: "${text.metadata.name}"}}}}}
    objects:
      - {apiVersion: kro.run/v1alpha1, kind: ResourceGraphDefinition, metadata: {name: edits}, status: {state: Active, lastIssuedRevision: 2}}
