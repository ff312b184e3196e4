version: 1
instance: {apiVersion: kro.run/v1, kind: Outer, metadata: {name: o}, spec: {home: here}}
tests:
  - name: an observed stringData is read as data, and an immutable field stays
    steps:
      - observe: {secret: {stringData: {a: seen}}}
        expect: {objects: {fed: {spec: {key: seen}}}, excluded: [labelled]}
      - edit: {spec: {home: there}}
        expect: {rejected: immutable}
  - name: an empty map is not any map, and waiting is not exclusion
    instance: ../../shop/instance.yaml
    steps: [{expect: {objects: {settings: {data: {}}}, excluded: [routes]}}]
  - name: too many observations
    instance: ../../shop/instance.yaml
    steps:
      - observe: {database: {spec: {clusterIP: a}}, server: {status: {availableReplicas: 1}}, routes: [{}, {}]}
        expect: {waiting: []}
