apiVersion: kro.run/v1alpha1
kind: Web
metadata:
  name: alone
