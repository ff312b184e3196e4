apiVersion: platform.example.com/v1alpha1
kind: WebService
metadata:
  name: shop
spec:
  image: {repository: example.com/shop, tag: "1"}
  replicas: 3
  env:
    LOG_LEVEL: info
  migration:
    command: [shop, migrate]
