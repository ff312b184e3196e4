apiVersion: kro.run/v1alpha1
kind: Pipeline
metadata: {name: nightly}
spec:
  worker:
    image: etl:1
    scratch: 20Gi
    resources:
      limit: {cpu: 1}
      requests: {memory: 1GB}
