apiVersion: platform.example.com/v1alpha1
kind: ModelStore
metadata:
  name: weights
spec:
  serviceAccountName: model-reader
