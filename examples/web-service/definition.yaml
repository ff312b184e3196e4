apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: web-service
spec:
  schema:
    group: platform.example.com
    apiVersion: v1alpha1
    kind: WebService
    types:
      Image:
        repository: string | required=true
        tag: string | required=true
    spec:
      image: Image | required=true
      port: integer | default=8080 minimum=1 maximum=65535
      replicas: integer | default=2 minimum=0
      env: map[string]string | default={}
      envFrom: "[]k8s.core.v1.EnvFromSource | default=[]"
      resources: k8s.core.v1.ResourceRequirements | default={"requests":{"cpu":"100m"},"limits":{"memory":"256Mi"}}
      readinessProbe: k8s.core.v1.Probe | default={"httpGet":{"path":"/","port":"http"}}
      livenessProbe: k8s.core.v1.Probe
      startupProbe: k8s.core.v1.Probe
      nodeSelector: map[string]string
      tolerations: "[]k8s.core.v1.Toleration"
      migration:
        command: "[]string | default=[]"
        timeoutSeconds: integer | default=600 minimum=1
      ingress:
        enabled: boolean | default=false
        tlsSecret: string | default=app-tls
      autoscaling:
        enabled: boolean | default=false
        minReplicas: integer | default=2 minimum=1
        maxReplicas: integer | default=10 minimum=1
        cpuPercent: integer | default=80 minimum=1
      disruptionBudget:
        enabled: boolean | default=false
        maxUnavailable: intOrString | default=1
      monitoring:
        enabled: boolean | default=false
        path: string | default=/metrics
    validations:
      - rule: self.metadata.name.matches('^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$')
        message: the name must be at most 40 lower-case letters, digits and inner hyphens, starting with a letter
      - rule: self.spec.autoscaling.minReplicas <= self.spec.autoscaling.maxReplicas
        message: autoscaling.minReplicas must not exceed maxReplicas
    status:
      availableReplicas: ${deployment.status.?availableReplicas.orValue(0)}
      url: https://${ingress.spec.rules[0].host}
    additionalPrinterColumns:
      - {name: State, type: string, jsonPath: .status.state}
      - {name: Tag, type: string, jsonPath: .spec.image.tag}
      - {name: Available, type: integer, jsonPath: .status.availableReplicas}
      - {name: URL, type: string, jsonPath: .status.url}
      - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}

  resources:
    - id: app
      def:
        name: ${schema.metadata.name}
        image: ${schema.spec.image.repository}:${schema.spec.image.tag}
        # The host is not an input: Kubernetes would let one team claim another's.
        host: ${schema.metadata.name}.${schema.metadata.namespace}.apps.example.com
        labels:
          app.kubernetes.io/name: web-service
          app.kubernetes.io/instance: ${schema.metadata.name}

    - id: account
      template:
        apiVersion: v1
        kind: ServiceAccount
        metadata:
          name: ${app.name}
        automountServiceAccountToken: false

    - id: config
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: ${app.name}-env
        data: ${schema.spec.env}

    - id: login
      generate:
        PASSWORD: {length: 32}
      template:
        apiVersion: v1
        kind: Secret
        metadata:
          name: ${app.name}-login

    # What the migration and the server have in common.
    - id: pod
      def:
        envFrom:
          - configMapRef:
              name: ${config.metadata.name}
          - secretRef:
              name: ${login.metadata.name}
        securityContext:
          runAsNonRoot: true
          readOnlyRootFilesystem: true
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
          seccompProfile: {type: RuntimeDefault}

    # The Job runs once for each name, so going back to an earlier tag runs nothing.
    # Its pods lack the app's labels, or the Service would send requests to them.
    - id: migration
      includeWhen:
        - ${size(schema.spec.migration.command) > 0}
      updatePolicy: CreateOnly
      readiness: Auto
      template:
        apiVersion: batch/v1
        kind: Job
        metadata:
          name: ${app.name}-migrate-${"%x".format([hash.sha256(schema.spec.image.tag)]).truncate(10)}
        spec:
          backoffLimit: 2
          activeDeadlineSeconds: ${schema.spec.migration.timeoutSeconds}
          template:
            spec:
              restartPolicy: Never
              serviceAccountName: ${account.metadata.name}
              nodeSelector: ${schema.spec.?nodeSelector}
              tolerations: ${schema.spec.?tolerations}
              volumes: [{name: tmp, emptyDir: {}}]
              containers:
                - name: migrate
                  image: ${app.image}
                  command: ${schema.spec.migration.command}
                  envFrom: ${pod.envFrom + dyn(schema.spec.envFrom)}
                  resources: ${schema.spec.resources}
                  securityContext: ${pod.securityContext}
                  volumeMounts: [{name: tmp, mountPath: /tmp}]

    - id: deployment
      dependsOn: [migration]
      readiness: Auto
      template:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: ${app.name}
          labels: ${app.labels}
        spec:
          replicas: "${schema.spec.autoscaling.enabled ? omit() : schema.spec.replicas}"
          strategy:
            rollingUpdate: {maxUnavailable: 0}
          selector:
            matchLabels: ${app.labels}
          template:
            metadata:
              labels: ${app.labels}
              # A container reads its environment only when it starts, so a change must replace the pods.
              annotations:
                checksum/env: ${base64.encode(hash.sha256(json.marshal(schema.spec.env)))}
                checksum/login: ${base64.encode(hash.sha256(string(login.data.PASSWORD)))}
            spec:
              serviceAccountName: ${account.metadata.name}
              nodeSelector: ${schema.spec.?nodeSelector}
              tolerations: ${schema.spec.?tolerations}
              topologySpreadConstraints:
                - topologyKey: kubernetes.io/hostname
                  maxSkew: 1
                  whenUnsatisfiable: ScheduleAnyway
                  labelSelector:
                    matchLabels: ${app.labels}
              volumes: [{name: tmp, emptyDir: {}}]
              containers:
                - name: server
                  image: ${app.image}
                  ports:
                    - name: http
                      containerPort: ${schema.spec.port}
                  envFrom: ${pod.envFrom + dyn(schema.spec.envFrom)}
                  resources: ${schema.spec.resources}
                  readinessProbe: ${schema.spec.readinessProbe}
                  livenessProbe: ${schema.spec.?livenessProbe}
                  startupProbe: ${schema.spec.?startupProbe}
                  securityContext: ${pod.securityContext}
                  volumeMounts: [{name: tmp, mountPath: /tmp}]

    # Nothing below refers to the Deployment. A reference would wait until the Deployment
    # is ready, so you could not raise maxReplicas while the pods were overloaded.
    - id: autoscaler
      includeWhen:
        - ${schema.spec.autoscaling.enabled}
      template:
        apiVersion: autoscaling/v2
        kind: HorizontalPodAutoscaler
        metadata:
          name: ${app.name}
        spec:
          scaleTargetRef:
            apiVersion: apps/v1
            kind: Deployment
            name: ${app.name}
          minReplicas: ${schema.spec.autoscaling.minReplicas}
          maxReplicas: ${schema.spec.autoscaling.maxReplicas}
          metrics:
            - type: Resource
              resource:
                name: cpu
                target:
                  type: Utilization
                  averageUtilization: ${schema.spec.autoscaling.cpuPercent}

    - id: budget
      includeWhen:
        - ${schema.spec.disruptionBudget.enabled}
      template:
        apiVersion: policy/v1
        kind: PodDisruptionBudget
        metadata:
          name: ${app.name}
        spec:
          maxUnavailable: ${schema.spec.disruptionBudget.maxUnavailable}
          unhealthyPodEvictionPolicy: AlwaysAllow
          selector:
            matchLabels: ${app.labels}

    - id: service
      template:
        apiVersion: v1
        kind: Service
        metadata:
          name: ${app.name}
          labels: ${app.labels}
        spec:
          selector: ${app.labels}
          ports: [{name: http, port: 80, targetPort: http}]

    - id: ingress
      includeWhen:
        - ${schema.spec.ingress.enabled}
      template:
        apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata:
          name: ${app.name}
        spec:
          tls:
            - secretName: ${schema.spec.ingress.tlsSecret}
              hosts: ["${app.host}"]
          rules:
            - host: ${app.host}
              http:
                paths:
                  - path: /
                    pathType: Prefix
                    backend:
                      service:
                        name: ${service.metadata.name}
                        port: {name: http}

    # The definition also works in a cluster that lacks the Prometheus Operator.
    - id: monitor
      includeWhen:
        - ${schema.spec.monitoring.enabled}
      deferSchemaResolution: true
      template:
        apiVersion: monitoring.coreos.com/v1
        kind: ServiceMonitor
        metadata:
          name: ${app.name}
        spec:
          selector:
            matchLabels: ${app.labels}
          endpoints:
            - port: http
              path: ${schema.spec.monitoring.path}
