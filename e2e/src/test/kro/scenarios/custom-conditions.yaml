summary: The author's conditions as their data arrives, and during deletion.
definitions:
  - apiVersion: kro.run/v1alpha1
    kind: ResourceGraphDefinition
    metadata: {name: custom-conditions}
    spec:
      schema:
        apiVersion: v1alpha1
        kind: Beacon
        spec: {data: "map[string]string"}
        status:
          conditions:
            - "${runtime.newCondition({type: 'Ready', status: runtime.condition(schema, 'ResourcesReady').status})}"
            - "${runtime.newCondition({type: 'Seen', status: 'True', reason: lamp.data.reason, message: 'by ' + lamp.metadata.name})}"
            - "${['North', 'South'].map(side, runtime.newCondition({type: side, status: 'Unknown'}))}"
      resources:
        - id: lamp
          template: {apiVersion: v1, kind: ConfigMap, metadata: {name: lamp}, data: "${schema.spec.data}"}
instances:
  - {apiVersion: kro.run/v1alpha1, kind: Beacon, metadata: {name: demo}, spec: {data: {colour: red}}}
objects:
  - {apiVersion: kro.run/v1alpha1, kind: Beacon, metadata: {name: demo}, status: {state: ACTIVE}}
then:
  - patch: {apiVersion: kro.run/v1alpha1, kind: Beacon, name: demo, merge: {spec: {data: {reason: Lit}}}}
    objects:
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: lamp}, data: {reason: Lit}}
  - patch: {apiVersion: v1, kind: ConfigMap, name: lamp, merge: {metadata: {finalizers: [example.com/hold]}}}
  - delete: {apiVersion: kro.run/v1alpha1, kind: Beacon, name: demo}
    objects:
      - {apiVersion: kro.run/v1alpha1, kind: Beacon, metadata: {name: demo}, status: {state: DELETING}}
  - patch: {apiVersion: v1, kind: ConfigMap, name: lamp, merge: {metadata: {finalizers: null}}}
    absent:
      - {apiVersion: kro.run/v1alpha1, kind: Beacon, name: demo}
