apiVersion: kro.run/v1alpha1
kind: Graph
metadata: {name: site}
spec:
  nodes:
    - id: store
      template: {apiVersion: kro.run/v1, kind: Store, metadata: {name: orders}, spec: {persist: true}}
