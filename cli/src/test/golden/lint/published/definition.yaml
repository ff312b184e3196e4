# An API as it is often published, with the host and the class as inputs.
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: open-nginx
spec:
  schema:
    apiVersion: v1alpha1
    kind: OpenNginx
    spec:
      replicas: integer | default=2
      ingress:
        enabled: boolean | default=false
        host: string
        className: string | default="nginx"
    status:
      availableReplicas: ${deployment.status.availableReplicas}
  resources:
    - id: deployment
      template:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: ${schema.metadata.name}
        spec:
          replicas: ${schema.spec.replicas}
          selector:
            matchLabels: {app: "${schema.metadata.name}"}
          template:
            metadata:
              labels: {app: "${schema.metadata.name}"}
            spec:
              containers: [{name: nginx, image: "nginx:1.28"}]
    - id: service
      template:
        apiVersion: v1
        kind: Service
        metadata:
          name: ${schema.metadata.name}
        spec:
          selector: ${deployment.spec.selector.matchLabels}
          ports: [{port: 80}]
    - id: ingress
      includeWhen:
        - ${schema.spec.ingress.enabled}
      template:
        apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata:
          name: ${schema.metadata.name}
        spec:
          ingressClassName: ${schema.spec.ingress.className}
          rules:
            - host: ${schema.spec.ingress.host}
              http:
                paths:
                  - path: /
                    pathType: Prefix
                    backend:
                      service: {name: "${service.metadata.name}", port: {number: 80}}
