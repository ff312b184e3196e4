apiVersion: kro.run/v1alpha1
kind: Graph
metadata: {name: login, namespace: default}
spec:
  nodes:
    - id: login
      ref: {apiVersion: v1, kind: Secret, metadata: {name: login}}
    - id: fromSecret
      patch: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {token: "${base64.encode(login.data.token)}"}}
