apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: forum
spec:
  rollout: {batch: 5}
  schema:
    apiVersion: v1alpha1
    kind: Forum
    spec:
      databaseHost: string | default=""
      minWorkers: integer | default=1
      maxWorkers: integer | default=4
    validations:
      - rule: self.spec.minWorkers <= self.spec.maxWorkers
        message: minWorkers must not exceed maxWorkers
      - rule: self.spec.minWorkers < 3
    status:
      database: ${settings.data.database}
  resources:
    - id: naming
      def:
        prefix: ${schema.metadata.name}-forum
        labels:
          app.kubernetes.io/name: ${schema.metadata.name}
    - id: theme
      externalRef:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: theme}
        optional: true
    - id: database
      includeWhen:
        - ${schema.spec.databaseHost == ""}
      template:
        apiVersion: v1
        kind: Service
        metadata:
          name: ${naming.prefix}-db
          labels: ${naming.labels}
        spec:
          ports: [{port: 5432}]
    - id: settings
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: ${naming.prefix}
          labels: ${naming.labels}
        data:
          database: "${has(resources.database) ? resources.database.spec.clusterIP : schema.spec.databaseHost}"
          colour: ${resources.?theme.data.colour.orValue("grey")}
    - id: account
      dependsOn: [settings, theme]
      template:
        apiVersion: v1
        kind: ServiceAccount
        metadata:
          name: ${naming.prefix}
