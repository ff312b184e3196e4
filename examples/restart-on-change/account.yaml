apiVersion: v1
kind: ServiceAccount
metadata:
  name: restarter
  namespace: shop
