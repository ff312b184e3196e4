version: 1
instance: instance.yaml
tests:
  - name: its whole life
    steps:
      - expect:
          objects:
            claim:
              metadata: {name: chat-llm-gpu8-rdma0}
              spec: {spec: {devices: {requests: [{name: gpus, exactly: {count: 8}}]}}}
            sandbox: {spec: {podSelector: {matchLabels: {app.kubernetes.io/instance: chat}}}}
          absent: [workers]
          status: {state: IN_PROGRESS}
      - observe:
          cloudEnv: &secret
            metadata: {name: weights-cloud-env}
            stringData: {MODEL_S3_BUCKET: acme-models}
        expect:
          objects:
            workers: {spec: {replicas: 2, leaderWorkerTemplate: {size: 2}}}
          absent: [pool, route]
      - observe: &serving
          cloudEnv: *secret
          workers: {status: {replicas: 2, readyReplicas: 2}}
          picker:
            metadata: {generation: 1}
            status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, availableReplicas: 1}
          route: &accepted
            status:
              parents:
                - parentRef: {name: inference-gateway, namespace: gateway-system}
                  controllerName: example.com/gateway
                  conditions:
                    - {type: Accepted, status: "True", reason: Accepted, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
                    - {type: ResolvedRefs, status: "True", reason: ResolvedRefs, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
          adapterRoutes: *accepted
        expect:
          objects:
            pool:
              spec: {selector: {matchLabels: {leaderworkerset.sigs.k8s.io/name: chat-llm, leaderworkerset.sigs.k8s.io/worker-index: "0"}}}
            adapterRoutes:
              - spec: {rules: [{backendRefs: [{weight: 90}, {weight: 10}]}]}
          status: {state: ACTIVE, readyWorkerGroups: 2, inferencePoolName: chat-llm, url: "https://chat.default.llm.example.com"}
      - edit: {spec: {gpusPerNode: 4, rdmaDevicesPerNode: 2, loraAdapters: []}}
        expect:
          objects:
            claim:
              metadata: {name: chat-llm-gpu4-rdma2}
              spec: {spec: {devices: {requests: [{exactly: {count: 4}}, {exactly: {count: 2}}]}}}
            workers:
              spec: {leaderWorkerTemplate: {workerTemplate: {spec: {resourceClaims: [{resourceClaimTemplateName: chat-llm-gpu4-rdma2}]}}}}
          absent: [adapterRoutes]
          status: {state: ACTIVE}

  - name: the workers run without the sandbox
    steps:
      - edit: {spec: {enableKernelSandbox: false}}
        observe: *serving
        expect:
          excluded: [sandbox]
          status: {state: ACTIVE}

  - name: a new floor goes to the autoscaler, and never above its ceiling
    steps:
      - observe: *serving
      - edit: {spec: {workerGroupReplicas: 9}}
        expect:
          objects:
            workers: {spec: {replicas: 2}}
            autoscaler: {spec: {minReplicas: 6, maxReplicas: 6}}

  - name: the leader is told the sizes and the adapters
    steps:
      - observe: *serving
        expect:
          objects:
            workers:
              spec:
                leaderWorkerTemplate:
                  leaderTemplate:
                    spec:
                      containers:
                        - envFrom: [{secretRef: {name: weights-cloud-env}}]
                          args:
                            - s3://$(MODEL_S3_BUCKET)/meta-llama/Llama-3.3-70B-Instruct
                            - --served-model-name=meta-llama/Llama-3.3-70B-Instruct
                            - --load-format=runai_streamer
                            - --tensor-parallel-size=8
                            - --pipeline-parallel-size=2
                            - --nnodes=2
                            - --node-rank=$(LWS_WORKER_INDEX)
                            - --master-addr=$(LWS_LEADER_ADDRESS)
                            - --port=8000
                            - --enable-lora
                            - --lora-modules
                            - support.v1=/adapters/support-v1
                            - support.v2=/adapters/support-v2

  - name: a model's name cannot be a flag
    steps:
      - edit: {spec: {modelName: --trust-remote-code}}
        expect:
          rejected: spec.modelName
