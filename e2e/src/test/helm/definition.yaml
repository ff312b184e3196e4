# Renders what the chart beside it does.
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: helmed-site
spec:
  schema:
    apiVersion: v1alpha1
    kind: HelmedSite
    spec:
      greeting: string | default=hello
  resources:
    - id: settings
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: ${schema.metadata.name}
        data:
          greeting: ${schema.spec.greeting}
    - id: service
      template:
        apiVersion: v1
        kind: Service
        metadata:
          name: ${schema.metadata.name}
        spec:
          selector:
            app: ${schema.metadata.name}
          ports:
            - port: 80
    - id: deployment
      ignoreFields: [spec.replicas]
      template:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: ${schema.metadata.name}
        spec:
          replicas: 1
          selector:
            matchLabels:
              app: ${schema.metadata.name}
          template:
            metadata:
              labels:
                app: ${schema.metadata.name}
            spec:
              containers:
                - name: site
                  image: nginx:1.29
                  envFrom:
                    - configMapRef:
                        name: ${settings.metadata.name}
