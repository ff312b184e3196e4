apiVersion: platform.example.com/v1alpha1
kind: OrderService
metadata:
  name: checkout
spec:
  image: example.com/orders:1.4.0
  serviceAccountName: orders
