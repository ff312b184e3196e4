apiVersion: kro.run/v1alpha1
kind: Graph
metadata: {name: site}
spec:
  nodes:
    - id: login
      ref: {apiVersion: v1, kind: Secret, metadata: {name: login}}
    - id: shown
      patch: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {password: "${string(login.data.password)}"}}
    - id: hashed
      patch: {apiVersion: v1, kind: ConfigMap, metadata: {name: b}, data: {sum: "${base64.encode(hash.sha256(string(login.data.password)))}"}}
