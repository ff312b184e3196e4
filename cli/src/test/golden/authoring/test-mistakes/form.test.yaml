version: 2
tests:
  - name: misspelt
    steps: [{expcet: {absent: [cache]}}]
  - name: empty
    steps: [{expect: {}}]
