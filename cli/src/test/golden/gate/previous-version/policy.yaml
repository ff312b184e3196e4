version: 1
name: shops
guards: {group: kro.run, kind: Shop}
rules:
  - name: small
    expression: object.spec.scale.replicas <= 2
    message: a shop may have at most 2 replicas
    reviewers: [capacity]
