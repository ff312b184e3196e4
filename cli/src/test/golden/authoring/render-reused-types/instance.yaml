apiVersion: kro.run/v1alpha1
kind: Pipeline
metadata: {name: nightly}
spec:
  worker:
    image: etl:1
