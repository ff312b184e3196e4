apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: nginx-app
spec:
  schema:
    group: platform.example.com
    apiVersion: v1alpha1
    kind: NginxApp
    spec:
      replicas: integer | default=2 minimum=1 maximum=5
      image: string | default="nginxinc/nginx-unprivileged:1.28.0-alpine"
      ingress:
        enabled: boolean | default=false
        tlsSecret: string | default="app-tls"
    status:
      availableReplicas: ${deployment.status.?availableReplicas.orValue(0)}
      serviceIP: ${service.spec.clusterIP}
      url: https://${ingress.spec.rules[0].host}
    additionalPrinterColumns:
      - {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
      - {name: Available, type: integer, jsonPath: .status.availableReplicas}
      - {name: URL, type: string, jsonPath: .status.url}
      - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}

  resources:
    - id: deployment
      # Availability alone stays true through a broken rollout, because the old pods count.
      readyWhen:
        - ${deployment.status.?observedGeneration.orValue(0) >= deployment.metadata.generation}
        - ${deployment.status.?replicas.orValue(0) == deployment.spec.replicas}
        - ${deployment.status.?updatedReplicas.orValue(0) == deployment.spec.replicas}
        - ${deployment.status.?availableReplicas.orValue(0) == deployment.spec.replicas}
      template:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: ${schema.metadata.name}-nginx
        spec:
          replicas: ${schema.spec.replicas}
          selector:
            matchLabels:
              app.kubernetes.io/name: nginx-app
              app.kubernetes.io/instance: ${schema.metadata.name}
          template:
            metadata:
              labels:
                app.kubernetes.io/name: nginx-app
                app.kubernetes.io/instance: ${schema.metadata.name}
            spec:
              automountServiceAccountToken: false
              securityContext:
                runAsNonRoot: true
                seccompProfile: {type: RuntimeDefault}
              containers:
                - name: nginx
                  image: ${schema.spec.image}
                  ports:
                    - {name: http, containerPort: 8080}
                  readinessProbe:
                    httpGet: {path: /, port: http}
                  resources:
                    requests: {cpu: 50m, memory: 32Mi}
                    limits: {memory: 128Mi}
                  securityContext:
                    allowPrivilegeEscalation: false
                    readOnlyRootFilesystem: true
                    capabilities: {drop: [ALL]}
                  volumeMounts:
                    - {name: tmp, mountPath: /tmp}
              volumes:
                - {name: tmp, emptyDir: {}}

    - id: service
      template:
        apiVersion: v1
        kind: Service
        metadata:
          name: ${deployment.metadata.name}
        spec:
          selector: ${deployment.spec.selector.matchLabels}
          ports:
            - {name: http, port: 80, targetPort: http}

    - id: ingress
      includeWhen:
        - ${schema.spec.ingress.enabled}
      # The host and the class are not inputs: Kubernetes would let one team claim another's host.
      template:
        apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata:
          name: ${service.metadata.name}
        spec:
          ingressClassName: nginx
          tls:
            - secretName: ${schema.spec.ingress.tlsSecret}
              hosts:
                - ${schema.metadata.name}.${schema.metadata.namespace}.apps.example.com
          rules:
            - host: ${schema.metadata.name}.${schema.metadata.namespace}.apps.example.com
              http:
                paths:
                  - path: /
                    pathType: Prefix
                    backend:
                      service:
                        name: ${service.metadata.name}
                        port: {name: http}
