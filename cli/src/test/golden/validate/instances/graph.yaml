apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: web
spec:
  schema:
    apiVersion: v1alpha1
    kind: Web
    types:
      Range: {low: integer | required=true, high: integer | required=true}
    spec:
      image: string | required=true pattern="^[a-z/]+:[0-9.]+$"
      replicas: integer | default=1 maximum=10
      tier: string | enum="gold,silver"
      version: string
      zones: "[]string | uniqueItems=true"
      range: Range | validation="self.low <= self.high"
