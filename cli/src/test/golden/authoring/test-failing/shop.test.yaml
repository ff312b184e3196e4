version: 1
instance: ../../shop/instance.yaml
tests:
  - name: passes
    steps:
      - expect: {waiting: [server, routes], absent: [server, cache]}
      - observe:
          database: {spec: {clusterIP: 10.0.0.7}}
          server: {status: {availableReplicas: 1}}
        expect:
          objects: {routes: [{metadata: {name: books-eu, labels: null}}]}
          status: {conditions: [{type: Ready, status: "True"}]}
      - edit: {spec: {replicas: 0}}
        expect: {rejected: spec.replicas}
      - edit: {spec: {replicas: 9}}
        expect: {failed: {settings: division by zero}, objects: {server: {spec: {replicas: 2}}}}
  - name: wrong in every way
    steps:
      - observe: {database: {spec: {clusterIP: 10.0.0.7}}}
        expect:
          objects:
            server: {spec: {replicas: 3, selector: null}}
            database: {spec: {ports: [{port: 5432}, {port: 1}]}}
            cache: {}
          absent: [settings]
          waiting: [database, server]
          failed: {settings: anything}
          status: {address: 10.0.0.8}
  - name: accepted after all
    steps: [{expect: {rejected: owner}}]
  - name: an unexpected fault
    steps: [{edit: {spec: {replicas: 9}}, expect: {absent: [cache]}}]
  - name: an unexpected rejection
    steps: [{edit: {spec: {owner: null}}, expect: {absent: [cache]}}]
