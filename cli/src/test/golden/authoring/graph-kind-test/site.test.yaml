version: 1
instance: ../../graphs/before/graph.yaml
tests:
  - name: members, computed kinds and edited nodes
    steps:
      - expect:
          objects:
            store.disk: {metadata: {name: data}}
            computed: {kind: ConfigMap}
          waiting: [schema, mark, flag]
          status: {conditions: [{type: Ready, status: "False", reason: DataPending}]}
      - edit:
          spec:
            nodes:
              - id: marks
                forEach: [{name: "${['a', 'b']}"}]
                patch: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${name}"}, data: {seen: "yes"}}
        observe:
          marks: [{metadata: {name: b}}]
        expect:
          absent: [store.disk, computed]
          waiting: [marks]
          objects:
            marks: [{metadata: {name: b}}]
  - name: a wrong expectation of a patch fails
    steps:
      - observe:
          flag: {}
        expect:
          objects:
            flag: {status: {loadBalancer: {ingress: [{ip: 192.0.2.2}]}}}
