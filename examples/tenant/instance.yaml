apiVersion: platform.example.com/v1alpha1
kind: Tenant
metadata:
  name: acme
spec:
  services:
    shop:
      image: {repository: example.com/shop, tag: "1"}
      ingress: {enabled: true}
