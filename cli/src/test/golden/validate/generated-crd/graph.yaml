apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: web
spec:
  schema:
    apiVersion: v1alpha1
    kind: Web
    group: platform
    types:
      Port:
        number: integer | default=0 minimum=1
        name: string | immutable=true
      Window:
        days: integer | default=7
    spec:
      ports: "[]Port | uniqueItems=true"
      named: "[]Port | listType=map listMapKey=nmae"
      size: integer | validation="slef > 0"
      tier: string | default=bronze enum="gold,silver"
      window: Window | validation="self.days > 0"
    additionalPrinterColumns:
      - {name: Size, type: int, jsonPath: spec.size}
---
apiVersion: platform/v1alpha1
kind: Web
metadata: {name: takes-the-bad-default}
