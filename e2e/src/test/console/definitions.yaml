apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: database}
spec:
  schema: {apiVersion: v1, kind: Database, spec: {backup: string}}
  resources:
    - id: backup
      readyWhen: ["${backup.data.phase == 'Restored'}"]
      externalRef: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.spec.backup}"}}
    - id: endpoint
      template:
        {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}"}, data: {from: "${backup.metadata.name}"}}
---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: webshop}
spec:
  schema:
    apiVersion: v1
    kind: Webshop
    spec:
      password: string | default=correct-horse-battery
      backup: string | default=nightly
      regions: '[]string | default=["eu", "us", "asia"]'
      public: boolean | default=false
    status:
      pin: ${string(credentials.data.pin)}
  resources:
    - id: database
      readyWhen: ["${database.status.state == 'ACTIVE'}"]
      template:
        {apiVersion: kro.run/v1, kind: Database, metadata: {name: "${schema.metadata.name}-db"}, spec: {backup: "${schema.spec.backup}"}}
    - id: credentials
      template:
        apiVersion: v1
        kind: Secret
        metadata: {name: "${schema.metadata.name}"}
        stringData: {password: "${schema.spec.password}", pin: Q7!x}
    - id: settings
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: "${schema.metadata.name}-settings"}
        data:
          currency: euro
          pin: ${string(credentials.data.pin)}
          shouted: ${string(credentials.data.password).upperAscii()}
    - id: regions
      forEach: [{region: "${schema.spec.regions}"}]
      readyWhen: ["${each.data.region != 'moon'}"]
      template:
        {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}-${region}"}, data: {region: "${region}"}}
    - id: app
      template:
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: "${schema.metadata.name}"}
        spec:
          replicas: 0
          selector: {matchLabels: {app: "${schema.metadata.name}"}}
          template:
            metadata: {labels: {app: "${schema.metadata.name}"}}
            spec:
              containers:
                - name: shop
                  image: example.com/shop:1.4
                  env: [{name: DATABASE, value: "${database.metadata.name}"}]
                  envFrom: [{secretRef: {name: "${credentials.metadata.name}"}}]
    - id: service
      template:
        apiVersion: v1
        kind: Service
        metadata: {name: "${schema.metadata.name}"}
        spec: {selector: "${app.spec.selector.matchLabels}", ports: [{port: 80}]}
    - id: ingress
      includeWhen: ["${schema.spec.public}"]
      template:
        apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata: {name: "${schema.metadata.name}"}
        spec: {defaultBackend: {service: {name: "${schema.metadata.name}", port: {number: 80}}}}
---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: team}
spec:
  schema: {apiVersion: v1, kind: Team, spec: {role: string, motto: string}}
  resources:
    - id: role
      template: {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: "${schema.spec.role}"}}
    - id: page
      readyWhen: ["${page.data.motto == ''}"]
      template:
        {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}"}, data: {motto: "${schema.spec.motto}"}}
---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: login}
spec:
  schema: {apiVersion: v1, kind: Login}
  resources:
    - id: credentials
      externalRef: {apiVersion: v1, kind: Secret, metadata: {name: games}}
    - id: team
      template:
        apiVersion: kro.run/v1
        kind: Team
        metadata: {name: fed}
        spec: {role: "${string(credentials.data.password)}", motto: "${string(credentials.data.pin)}"}
