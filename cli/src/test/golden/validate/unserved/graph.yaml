apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: web
spec:
  schema:
    apiVersion: v1alpha1
    kind: WebApp
---
apiVersion: kro.run/v1
kind: WebApp
---
apiVersion: example.com/v1alpha1
kind: WebApp
---
kind: WebApp
---
apiVersion: kro.run/v1alpha1
kind: Webapp
---
apiVersion: kro.run/v1
kind: ResourceGraphDefinition
---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinitions
---
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
