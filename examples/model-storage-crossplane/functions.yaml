apiVersion: pkg.crossplane.io/v1
kind: Function
metadata:
  name: function-go-templating
spec:
  package: xpkg.crossplane.io/crossplane-contrib/function-go-templating:v0.12.2
---
apiVersion: pkg.crossplane.io/v1
kind: Function
metadata:
  name: function-auto-ready
spec:
  # From v0.6.0 it counts a Secret as ready once that exists.
  package: xpkg.crossplane.io/crossplane-contrib/function-auto-ready:v0.7.0
