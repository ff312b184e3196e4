version: 1
instance: graph.yaml
tests:
  - name: the patch waits for its Deployment, and never creates it
    steps:
      - observe:
          settings: {data: {GREETING: hello}}
        expect:
          waiting: [restart]
          absent: [restart]
      - observe:
          restart: {spec: {replicas: 2}}
        expect:
          waiting: []

  - name: the hash follows the settings
    steps:
      - observe:
          settings: {data: {GREETING: hello}}
          restart: {spec: {replicas: 2}}
        expect:
          objects:
            restart:
              spec: {template: {metadata: {annotations: {example.com/settings-hash: "lDmfS9cwj+IEP5a4ATXafQ5NWZ+88mU/mRrnnKLQ4A4="}}}}
      - observe:
          settings: {data: {GREETING: welcome}}
        expect:
          objects:
            restart:
              spec: {template: {metadata: {annotations: {example.com/settings-hash: "Si2Nzyqoc/tCOt1sYQnfbqKhuYpYI5nkrxS6xte56nM="}}}}
