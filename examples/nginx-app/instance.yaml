apiVersion: platform.example.com/v1alpha1
kind: NginxApp
metadata:
  name: hello
spec:
  replicas: 2
