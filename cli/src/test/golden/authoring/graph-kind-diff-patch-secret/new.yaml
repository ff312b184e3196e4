apiVersion: kro.run/v1alpha1
kind: Graph
metadata: {name: login, namespace: default}
spec:
  nodes:
    - id: cleared
      patch: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {token: none}}
