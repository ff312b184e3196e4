version: 1
instance: graph.yaml
tests:
  - name: each labelled namespace gets the quota of its size, and no other namespace gets one
    steps:
      - observe:
          teams:
            - metadata: {name: blue, labels: {example.com/quota: small}}
            - metadata: {name: green, labels: {example.com/quota: large}}
            - metadata: {name: grey, labels: {example.com/quota: none}}
            - metadata: {name: kube-system}
        expect:
          objects:
            quotas:
              - {metadata: {namespace: blue}, spec: {hard: {pods: "20"}}}
              - {metadata: {namespace: green}, spec: {hard: {pods: "100"}}}
          waiting: []

  - name: a quota goes when its namespace loses the label or is deleted
    steps:
      - observe:
          teams:
            - metadata: {name: blue, labels: {example.com/quota: small}}
            - metadata: {name: green, labels: {example.com/quota: small}}
        expect:
          objects:
            quotas: [{metadata: {namespace: blue}}, {metadata: {namespace: green}}]
      - observe:
          teams:
            - metadata: {name: blue}
            - metadata: {name: green, labels: {example.com/quota: small}, deletionTimestamp: "2026-01-01T00:00:00Z"}
        expect:
          absent: [quotas]
