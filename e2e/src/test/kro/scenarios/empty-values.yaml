summary: Null, empty and omitted values, each of which changes the set of fields that an apply owns.
definitions:
  - apiVersion: kro.run/v1alpha1
    kind: ResourceGraphDefinition
    metadata: {name: empty-values}
    spec:
      schema:
        apiVersion: v1alpha1
        kind: Hollow
        spec: {note: string, words: "[]string | default=[]", pairs: "map[string]string | default={}", replicas: integer}
        status: {note: "${literal.data.?note}", words: "${schema.spec.words}", deep: {blank: "${literal.data.blank}", none: "${size(schema.spec.words) + size(literal.data.blank)}"}}
      resources:
        - id: literal
          template:
            apiVersion: v1
            kind: ConfigMap
            metadata: {name: literal, labels: {}, annotations: {}, finalizers: []}
            data: {blank: "", note: "${schema.spec.?note}", seeded: "${random.seededString(12, schema.metadata.name)}"}
            binaryData: {}
        - id: computed
          template:
            apiVersion: v1
            kind: ConfigMap
            metadata: {name: computed, labels: "${schema.spec.pairs}"}
            data: "${schema.spec.pairs}"
        - id: omitted
          template:
            apiVersion: v1
            kind: Secret
            metadata: {name: omitted}
            stringData: {kept: "yes", note: "${has(schema.spec.note) ? schema.spec.note : omit()}"}
        - id: workload
          template:
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: workload}
            spec:
              replicas: ${schema.spec.?replicas}
              strategy: {}
              selector: {matchLabels: {app: hollow}}
              template:
                metadata: {labels: {app: hollow}, creationTimestamp: null}
                spec:
                  nodeSelector: ${schema.spec.pairs}
                  containers:
                    - {name: main, image: main, args: "${schema.spec.words}", env: [], resources: {limits: {cpu: 0.5, memory: 1024Mi}}}
instances:
  - {apiVersion: kro.run/v1alpha1, kind: Hollow, metadata: {name: demo}, spec: {}}
objects:
  - {apiVersion: kro.run/v1alpha1, kind: Hollow, metadata: {name: demo}, status: {state: ACTIVE}}
then:
  - patch: {apiVersion: kro.run/v1alpha1, kind: Hollow, name: demo, merge: {spec: {note: set, replicas: 2}}}
    objects:
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: literal}, data: {note: set}}
  - patch: {apiVersion: kro.run/v1alpha1, kind: Hollow, name: demo, merge: {spec: {note: null, replicas: null}}}
    objects:
      - {apiVersion: kro.run/v1alpha1, kind: Hollow, metadata: {name: demo, generation: 3}, status: {state: ACTIVE}}
