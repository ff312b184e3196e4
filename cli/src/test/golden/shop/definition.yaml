apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: shop}
spec:
  schema:
    group: example.com
    apiVersion: v1
    kind: Shop
    spec:
      owner: string | required=true description="Who is paged | called"
      replicas: integer | default=2 minimum=1 maximum=9
      cache: boolean | default=false
      regions: '[]string | default=["eu"]'
      tuning:
        tier: string | enum="small,large"
    status:
      address: ${database.spec.clusterIP}
  resources:
    - id: settings
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: "${schema.metadata.name}-settings"}
        data: {mode: plain, share: "${string(12 / (9 - schema.spec.replicas))}"}
    - id: database
      template:
        apiVersion: v1
        kind: Service
        metadata: {name: "${schema.metadata.name}-db"}
        spec: {ports: [{port: 5432}]}
    - id: server
      readyWhen: ["${server.?status.availableReplicas.orValue(0) > 0}"]
      template:
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: "${schema.metadata.name}"}
        spec:
          replicas: ${schema.spec.replicas}
          selector: {matchLabels: {app: shop}}
          template:
            metadata: {labels: {app: shop}}
            spec:
              containers:
                - name: main
                  image: shop:1
                  env: [{name: DATABASE, value: "${database.spec.clusterIP}"}]
                  envFrom: [{configMapRef: {name: "${settings.metadata.name}"}}]
    - id: routes
      forEach: [{region: "${schema.spec.regions}"}]
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: "${server.metadata.name}-${region}"}
    - id: cache
      includeWhen: ["${schema.spec.cache}"]
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: "${schema.metadata.name}-cache"}
