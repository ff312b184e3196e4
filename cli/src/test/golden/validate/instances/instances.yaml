apiVersion: kro.run/v1alpha1
kind: Web
metadata:
  name: Shop
spec:
  image: nginx
  replicas: 11
  tier: glod
  version: 1.10
  zones: [a, b, a]
  range: {low: 3, high: 2}
---
apiVersion: kro.run/v1alpha1
kind: Web
metadata:
  name: blog
spec:
  replica: 2
  colour: red
