apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: disaggregated-llm-service
spec:
  schema:
    group: platform.example.com
    apiVersion: v1alpha1
    kind: DisaggregatedLLMService
    shortNames: [llm]
    types:
      Version:
        name: string | required=true pattern="^[a-z0-9]([-a-z0-9]*[a-z0-9])?$" maxLength=20
        path: string | required=true pattern="^[A-Za-z0-9/][A-Za-z0-9._/-]*$" description="As vLLM's --lora-modules takes it"
        weight: integer | default=1 minimum=0 maximum=1000
      Adapter:
        name: string | required=true pattern="^[a-z0-9]([-a-z0-9]*[a-z0-9])?$" maxLength=40
        versions: "[]Version | required=true minItems=1 maxItems=8 listType=map listMapKey=name"
    spec:
      modelName: string | required=true pattern="^[A-Za-z0-9][A-Za-z0-9._/-]*$" description="The model's folder in the bucket, and its name in requests"
      cloudEnvSecretName: string | required=true description="A Secret with MODEL_S3_BUCKET, such as XAIModelStorage makes"
      serviceAccountName: string | default="default" description="An account whose role may read the bucket"
      image: string | default="vllm/vllm-openai:v0.12.0"
      workerGroupReplicas: integer | default=2 minimum=1 maximum=16 description="The fewest groups"
      maxScaleReplicas: integer | default=6 minimum=1 maximum=32 description="The most groups"
      nodesPerGroup: integer | default=2 minimum=1 maximum=8
      gpusPerNode: integer | default=8 minimum=1 maximum=8
      rdmaDevicesPerNode: integer | default=0 minimum=0 maximum=8
      enableKernelSandbox: boolean | default=true
      priority: integer | default=0 minimum=-10 maximum=10 description="Requests below 0 are shed first"
      loraAdapters: "[]Adapter | default=[] maxItems=16 listType=map listMapKey=name"
    status:
      readyWorkerGroups: ${workers.status.?readyReplicas.orValue(0)}
      inferencePoolName: ${pool.metadata.name}
      url: https://${route.spec.hostnames[0]}
    additionalPrinterColumns:
      - {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
      - {name: Groups, type: integer, jsonPath: .status.readyWorkerGroups}
      - {name: URL, type: string, jsonPath: .status.url}
      - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}

  resources:
    - id: platform
      def:
        gateway: {name: inference-gateway, namespace: gateway-system}
        host: ${schema.metadata.name}.${schema.metadata.namespace}.llm.example.com
        # Private and pod ranges, then EKS Pod Identity and NodeLocal DNS.
        reachable: [127.0.0.0/8, 10.0.0.0/8, 172.16.0.0/12, 192.168.0.0/16, 100.64.0.0/10, "::1/128", "fc00::/7", 169.254.170.23/32, 169.254.20.10/32]
        devices:
          - name: gpus
            exactly:
              deviceClassName: gpu.nvidia.com
              count: ${schema.spec.gpusPerNode}
          - name: rdma
            exactly:
              deviceClassName: rdma.example.com
              count: ${schema.spec.rdmaDevicesPerNode}

    - id: app
      def:
        name: ${schema.metadata.name}-llm
        # The ceiling wins, since an autoscaler refuses a floor above it.
        floor: "${schema.spec.workerGroupReplicas < schema.spec.maxScaleReplicas ? schema.spec.workerGroupReplicas : schema.spec.maxScaleReplicas}"
        serverLabels:
          app.kubernetes.io/name: disaggregated-llm-service
          app.kubernetes.io/instance: ${schema.metadata.name}
          app.kubernetes.io/component: server
        pickerLabels:
          app.kubernetes.io/name: disaggregated-llm-service
          app.kubernetes.io/instance: ${schema.metadata.name}
          app.kubernetes.io/component: picker
        arguments:
          - s3://$(MODEL_S3_BUCKET)/${schema.spec.modelName}
          - --served-model-name=${schema.spec.modelName}
          - --load-format=runai_streamer
          - --tensor-parallel-size=${string(schema.spec.gpusPerNode)}
          - --pipeline-parallel-size=${string(schema.spec.nodesPerGroup)}
          - --nnodes=${string(schema.spec.nodesPerGroup)}
          - --node-rank=$(LWS_WORKER_INDEX)
          - --master-addr=$(LWS_LEADER_ADDRESS)
        loraArguments: >-
          ${schema.spec.loraAdapters.size() == 0 ? [] : ["--enable-lora", "--lora-modules"]
            + schema.spec.loraAdapters.map(a, a.versions.map(v, a.name + "." + v.name + "=" + v.path)).flatten()}

    - id: cloudEnv
      externalRef:
        apiVersion: v1
        kind: Secret
        metadata:
          name: ${schema.spec.cloudEnvSecretName}

    - id: claim
      template:
        apiVersion: resource.k8s.io/v1
        kind: ResourceClaimTemplate
        metadata:
          # Its spec is immutable, so other counts make another template.
          name: ${app.name}-gpu${string(schema.spec.gpusPerNode)}-rdma${string(schema.spec.rdmaDevicesPerNode)}
        spec:
          spec:
            devices:
              requests: ${platform.devices.filter(device, device.exactly.count > 0)}

    - id: sandbox
      includeWhen:
        - ${schema.spec.enableKernelSandbox}
      template:
        apiVersion: cilium.io/v1alpha1
        kind: TracingPolicyNamespaced
        metadata:
          name: ${app.name}
        spec:
          podSelector:
            matchLabels: ${app.serverLabels}
          kprobes:
            # Nothing runs from where the server can write. A list of allowed callers would kill the server itself.
            - call: security_bprm_creds_from_file
              syscall: false
              args:
                - {index: 1, type: file}
              selectors:
                - matchArgs:
                    - {index: 1, operator: Prefix, values: [/tmp/, /dev/shm/, /cache/]}
                  matchActions:
                    - action: Sigkill
            - call: tcp_connect
              syscall: false
              args:
                - {index: 0, type: sock}
              selectors:
                - matchArgs:
                    - index: 0
                      operator: NotDAddr
                      values: ${platform.reachable}
                  matchActions:
                    - action: Sigkill

    - id: workers
      # Not a reference, which would exclude the workers along with the sandbox.
      dependsOn: [sandbox]
      ignoreFields: [spec.replicas]
      readyWhen:
        - ${workers.status.?readyReplicas.orValue(0) >= 1}
      template:
        apiVersion: leaderworkerset.x-k8s.io/v1
        kind: LeaderWorkerSet
        metadata:
          name: ${app.name}
        spec:
          replicas: ${app.floor}
          leaderWorkerTemplate:
            size: ${schema.spec.nodesPerGroup}
            restartPolicy: RecreateGroupOnPodRestart
            leaderTemplate:
              metadata:
                labels: ${app.serverLabels}
              spec:
                <<: &pod
                  serviceAccountName: ${schema.spec.serviceAccountName}
                  resourceClaims:
                    - name: devices
                      resourceClaimTemplateName: ${claim.metadata.name}
                  tolerations:
                    - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
                  volumes:
                    - {name: shm, emptyDir: {medium: Memory, sizeLimit: 16Gi}}
                    - {name: tmp, emptyDir: {}}
                    - {name: cache, emptyDir: {}}
                containers:
                  - <<: &server
                      name: vllm
                      image: ${schema.spec.image}
                      command: [vllm, serve]
                      envFrom:
                        - secretRef:
                            name: ${cloudEnv.metadata.name}
                      env:
                        - {name: HOME, value: /cache}
                        # The sandbox would kill a server that tried any of these.
                        - {name: VLLM_NO_USAGE_STATS, value: "1"}
                        - {name: HF_HUB_OFFLINE, value: "1"}
                        - {name: AWS_EC2_METADATA_DISABLED, value: "true"}
                      resources:
                        claims: [{name: devices}]
                      securityContext:
                        allowPrivilegeEscalation: false
                        readOnlyRootFilesystem: true
                        capabilities:
                          drop: [ALL]
                          add: '${schema.spec.rdmaDevicesPerNode > 0 ? ["IPC_LOCK"] : []}'
                      volumeMounts:
                        - {name: shm, mountPath: /dev/shm}
                        - {name: tmp, mountPath: /tmp}
                        - {name: cache, mountPath: /cache}
                    args: ${app.arguments + ["--port=8000"] + app.loraArguments}
                    ports:
                      - {name: http, containerPort: 8000, protocol: TCP}
                    readinessProbe:
                      httpGet: {path: /health, port: http}
            workerTemplate:
              metadata:
                labels: ${app.serverLabels}
              spec:
                <<: *pod
                containers:
                  - <<: *server
                    args: ${app.arguments + ["--headless"] + app.loraArguments}

    - id: autoscaler
      template:
        apiVersion: autoscaling/v2
        kind: HorizontalPodAutoscaler
        metadata:
          name: ${app.name}
        spec:
          scaleTargetRef:
            apiVersion: leaderworkerset.x-k8s.io/v1
            kind: LeaderWorkerSet
            name: ${workers.metadata.name}
          minReplicas: ${app.floor}
          maxReplicas: ${schema.spec.maxScaleReplicas}
          metrics:
            - type: Pods
              pods:
                metric: {name: "vllm:num_requests_waiting"}
                target: {type: AverageValue, averageValue: "10"}
          behavior:
            scaleDown: {stabilizationWindowSeconds: 900}

    - id: budget
      template:
        apiVersion: policy/v1
        kind: PodDisruptionBudget
        metadata:
          name: ${workers.metadata.name}
        spec:
          # Over every pod, since the loss of any one restarts its group.
          maxUnavailable: 1
          selector:
            matchLabels: ${app.serverLabels}

    - id: pickerAccount
      template:
        apiVersion: v1
        kind: ServiceAccount
        metadata:
          name: ${app.name}-picker

    - id: pickerRole
      template:
        apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata:
          name: ${app.name}-picker
        rules:
          - {apiGroups: [""], resources: [pods], verbs: [get, list, watch]}
          - {apiGroups: [inference.networking.k8s.io], resources: [inferencepools], verbs: [get, list, watch]}
          - {apiGroups: [inference.networking.x-k8s.io], resources: [inferenceobjectives, inferencemodelrewrites], verbs: [get, list, watch]}

    - id: pickerBinding
      template:
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata:
          name: ${app.name}-picker
        roleRef:
          apiGroup: rbac.authorization.k8s.io
          kind: Role
          name: ${pickerRole.metadata.name}
        subjects:
          - kind: ServiceAccount
            name: ${pickerAccount.metadata.name}
            namespace: ${schema.metadata.namespace}

    - id: pickerService
      template:
        apiVersion: v1
        kind: Service
        metadata:
          name: ${app.name}-picker
        spec:
          selector: ${app.pickerLabels}
          ports:
            - {name: grpc, port: 9002, appProtocol: http2}

    # It has no readyWhen: its status waits for a route, and the route waits for it.
    - id: pool
      template:
        apiVersion: inference.networking.k8s.io/v1
        kind: InferencePool
        metadata:
          name: ${app.name}
        spec:
          selector:
            matchLabels:
              leaderworkerset.sigs.k8s.io/name: ${workers.metadata.name}
              leaderworkerset.sigs.k8s.io/worker-index: "0" # Only leaders serve.
          targetPorts:
            - number: 8000
          endpointPickerRef:
            name: ${pickerService.metadata.name}
            port: {number: 9002}

    - id: picker
      dependsOn: [pickerBinding]
      readyWhen:
        - ${picker.status.?observedGeneration.orValue(0) >= picker.metadata.generation}
        - ${picker.status.?replicas.orValue(0) == picker.spec.replicas}
        - ${picker.status.?updatedReplicas.orValue(0) == picker.spec.replicas}
        - ${picker.status.?availableReplicas.orValue(0) == picker.spec.replicas}
      template:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: ${app.name}-picker
        spec:
          replicas: 1
          selector:
            matchLabels: ${app.pickerLabels}
          template:
            metadata:
              labels: ${app.pickerLabels}
            spec:
              serviceAccountName: ${pickerAccount.metadata.name}
              securityContext:
                runAsNonRoot: true
                runAsUser: 65532
                seccompProfile: {type: RuntimeDefault}
              containers:
                - name: picker
                  image: registry.k8s.io/gateway-api-inference-extension/epp:v1.5.0
                  args:
                    - --pool-name=${pool.metadata.name}
                    - --pool-namespace=${schema.metadata.namespace}
                    - |-
                      --config-text=apiVersion: inference.networking.x-k8s.io/v1alpha1
                      kind: EndpointPickerConfig
                      plugins: [{type: queue-scorer}, {type: kv-cache-utilization-scorer}]
                      schedulingProfiles:
                        - name: default
                          plugins: [{pluginRef: queue-scorer}, {pluginRef: kv-cache-utilization-scorer}]
                  ports:
                    - {name: grpc, containerPort: 9002}
                  readinessProbe:
                    grpc: {port: 9003, service: inference-extension}
                  resources:
                    requests: {cpu: 250m, memory: 256Mi}
                    limits: {memory: 1Gi}
                  securityContext:
                    allowPrivilegeEscalation: false
                    readOnlyRootFilesystem: true
                    capabilities: {drop: [ALL]}

    - id: objective
      template:
        apiVersion: inference.networking.x-k8s.io/v1alpha2
        kind: InferenceObjective
        metadata:
          name: ${app.name}
        spec:
          priority: ${schema.spec.priority}
          poolRef:
            name: ${pool.metadata.name}

    - id: route
      readyWhen:
        - ${route.status.parents.exists(p, ["Accepted", "ResolvedRefs"].all(t, p.conditions.exists(c, c.type == t && c.status == "True")))}
      template:
        apiVersion: gateway.networking.k8s.io/v1
        kind: HTTPRoute
        metadata:
          name: ${app.name}
        spec:
          parentRefs:
            - ${platform.gateway}
          hostnames:
            - ${platform.host}
          rules:
            - filters: &withObjective
                - type: RequestHeaderModifier
                  requestHeaderModifier:
                    set:
                      - name: x-gateway-inference-objective
                        value: ${app.name}
              backendRefs:
                - group: inference.networking.k8s.io
                  kind: InferencePool
                  name: ${pool.metadata.name}

    - id: adapterRoutes
      forEach:
        - adapter: ${schema.spec.loraAdapters}
      readyWhen:
        - ${each.status.parents.exists(p, ["Accepted", "ResolvedRefs"].all(t, p.conditions.exists(c, c.type == t && c.status == "True")))}
      template:
        apiVersion: gateway.networking.k8s.io/v1
        kind: HTTPRoute
        metadata:
          name: ${app.name}.${adapter.name}
        spec:
          parentRefs:
            - ${platform.gateway}
          hostnames:
            - ${platform.host}
          rules:
            - matches:
                - headers:
                    - name: X-Gateway-Model-Name
                      value: ${adapter.name}
              filters: *withObjective
              # One pool serves every version. The header tells the picker which one the weights chose.
              backendRefs: >-
                ${adapter.versions.map(v, {
                  "group": "inference.networking.k8s.io",
                  "kind": "InferencePool",
                  "name": pool.metadata.name,
                  "weight": v.weight,
                  "filters": [{
                    "type": "RequestHeaderModifier",
                    "requestHeaderModifier": {"set": [{"name": "x-gateway-model-name-rewrite", "value": adapter.name + "." + v.name}]}}]})}
