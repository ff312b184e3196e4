version: 1
instance: ../../shop/instance.yaml
tests:
  - name: a
    steps:
      - observe: {server: {status: {availableReplica: 1}}}
        expect: {absent: [cahce], objects: {routes: {}, server: {spec: {replica: null}}}, status: {adress: null}}
  - name: a
    steps: [{edit: {spec: {cache: true}}}]
  - name: b
    instance: gone.yaml
    steps: [{expect: {absent: [cache]}}]
  - name: c
    instance: {apiVersion: example.com/v1, kind: Store}
    steps: [{expect: {absent: [cache]}}]
