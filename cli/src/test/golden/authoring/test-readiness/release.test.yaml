version: 1
instance: ../../release/instance.yaml
tests:
  - name: it waits, is ready, and fails
    steps:
      - expect: {waiting: [claim, notes]}
      - observe: {claim: {status: {phase: Bound}}}
        expect: {status: {state: ACTIVE}}
      - observe: {claim: {status: {phase: Lost}}}
        expect: {failed: {claim: the volume of data has gone}, waiting: [notes], status: {state: ERROR}}
  - name: a nested instance fails its parent
    instance: {apiVersion: kro.run/v1, kind: Product, metadata: {name: demo}, spec: {}}
    steps:
      - expect: {status: {state: ACTIVE}}
      - observe: {release: {status: {state: ERROR, conditions: [{type: Ready, status: "False", message: no volume}]}}}
        expect: {failed: {release: "reports ERROR: no volume"}, status: {state: ERROR}}
  - name: a failure says why a resource is unready
    steps:
      - observe: {claim: {status: {phase: Pending}}}
        expect: {objects: {notes: {}}, status: {state: ACTIVE}}
