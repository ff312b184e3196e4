apiVersion: kro.run/v1alpha1
kind: ResourceGroup
metadata:
  name: old
spec:
  schema: {apiVersion: v1alpha1, kind: Old}
---
apiVersion: resources.azure.com/v1api20200601
kind: ResourceGroup
metadata:
  name: not-ours
