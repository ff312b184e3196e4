version: 1
instance: {apiVersion: kro.run/v1, kind: Shop, metadata: {name: north}, spec: {monitored: true}}
tests:
  - name: an observation of a kind with no schema would be lost
    steps:
      - observe: {monitor: {status: {ready: true}}}
        expect: {waiting: [monitor]}
