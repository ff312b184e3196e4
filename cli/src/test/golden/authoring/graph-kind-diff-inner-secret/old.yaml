apiVersion: kro.run/v1alpha1
kind: Graph
metadata: {name: outer}
spec:
  nodes:
    - id: made
      template: &graph
        apiVersion: kro.run/v1alpha1
        kind: Graph
        metadata: {name: inner}
        spec:
          nodes:
            - id: login
              template: {apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: old-password}}
    - id: excluded
      includeWhen: ["${false}"]
      template:
        <<: *graph
        metadata: {name: spare}
