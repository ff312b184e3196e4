# Known faults, each put back into its example by edits of the definition: pairs of old and new text.
# `at` is text on the line that must be blamed. The first occurrence counts, in both.
nginx-app:
  - {code: selector-too-wide, at: "selector:", edits: ["app.kubernetes.io/instance: ${schema.metadata.name}", "tier: web", "app.kubernetes.io/instance: ${schema.metadata.name}", "tier: web"]}
  - {code: rollout-blind-readiness, at: "?availableReplicas.orValue(0) ==", edits: ["?updatedReplicas", "?replicas"]}
  - code: tenant-chosen-host
    at: "- host:"
    edits: ["        enabled:", "        host: string\n        enabled:", "host: ${schema.metadata.name}.${schema.metadata.namespace}.apps.example.com", "host: ${schema.spec.ingress.host}"]
  - code: tenant-chosen-host
    at: ingressClassName
    edits: ["        enabled:", "        className: string\n        enabled:", "ingressClassName: nginx", "ingressClassName: ${schema.spec.ingress.className}"]
web-service:
  - {code: replicas-contested, at: "replicas: \"$", edits: ["schema.spec.autoscaling.enabled ? omit() : ", ""]}
  - {code: exposed-secret, at: "checksum/login:", edits: ["base64.encode(hash.sha256(string(login.data.PASSWORD)))", "string(login.data.PASSWORD)"]}
  - {code: selector-too-wide, at: "selector: ${app.labels}", edits: ["instance: ${schema.metadata.name}", "instance: web"]}
  - {code: type-mismatch, at: "readinessProbe: $", edits: ["${schema.spec.readinessProbe}", "${schema.spec.resources}"]}
tenant:
  - {code: unknown-type, at: "services: map", edits: ["rgd.web-service", "rgd.WebService"]}
order-service:
  - {code: shared-name, at: "queueName:", edits: ["namespace}_${schema.metadata.name}_", "namespace}-${schema.metadata.name}-"]}
  - {code: bare-name, at: "name: ${schema.metadata.name} #", edits: ["name}-order-table", "name} #"]}
  - {code: editable-identity, at: "attributeName: ${schema.spec.partitionKey} #", edits: [" immutable=true", "", "partitionKey}\n              keyType", "partitionKey} #\n              keyType"]}
  - {code: type-mismatch, at: "visibilityTimeout: $", edits: ["string(schema.spec.visibilityTimeoutSeconds)", "schema.spec.visibilityTimeoutSeconds"]}
  - {code: unretained-data, at: "kind: Table", edits: ["deletionPolicy: Orphan", "", "deletionPolicy: Orphan", "", "policy: retain", "policy: delete", "policy: retain", "policy: delete"]}
disaggregated-llm-service:
  - {code: type-mismatch, at: "requests: $", edits: ["            exactly:\n              deviceClassName: gpu", "            deviceClassName: gpu.nvidia.com\n            exactly:\n              deviceClassName: gpu", "            exactly:\n              deviceClassName: rdma", "            deviceClassName: rdma\n            exactly:\n              deviceClassName: rdma"]}
  - {code: editable-identity, at: "requests: $", edits: ["-gpu${string(schema.spec.gpusPerNode)}", ""]}
  - {code: unknown-field, at: "envFrom: []", edits: ["                  tolerations:", "                  envFrom: []\n                  tolerations:"]}
  - {code: schema-not-found, at: "inference.networking.k8s.io/v1alpha2", edits: ["inference.networking.k8s.io/v1\n", "inference.networking.k8s.io/v1alpha2\n"]}
  - {code: unknown-field, at: targetPortNumber, edits: ["targetPorts:\n            - number: 8000", "targetPortNumber: 8000"]}
  - {code: dangling-reference, at: "name: ${pool.metadata.name} #", edits: ["- group: inference.networking.k8s.io\n                  kind: InferencePool\n                  name: ${pool.metadata.name}", "- group: inference.networking.x-k8s.io\n                  kind: InferencePool\n                  name: ${pool.metadata.name} #"]}
  - {code: selector-matches-nothing, at: "sigs.k8s.io/name:", edits: ["sigs.k8s.io/name: ${workers.metadata.name}", "sigs.k8s.io/name: ${schema.metadata.name}"]}
  - {code: selector-too-wide, at: "selector: #", edits: ["selector:\n            matchLabels:\n              leader", "selector: #\n            matchLabels:\n              leader", "leaderworkerset.sigs.k8s.io/worker-index: \"0\"", ""]}
  - {code: dangling-reference, at: "}-epp", edits: ["${pickerService.metadata.name}", "${app.name}-epp"]}
  - {code: catch-all-route, at: "- ${platform.gateway}", edits: ["hostnames:\n            - ${platform.host}", "", "route.spec.hostnames[0]", "platform.host"]}
  - code: sandbox-kills-workload
    at: matchBinaries
    edits: ["call: security_bprm_creds_from_file", "call: sys_execve", "matchArgs:\n                    - {index: 1, operator: Prefix, values: [/tmp/, /dev/shm/, /cache/]}", "matchBinaries: [{operator: NotIn, values: [/usr/bin/python3, /app/start.sh]}]"]
  - {code: replicas-contested, at: "replicas: ${app.floor}", edits: ["ignoreFields: [spec.replicas]", ""]}
  - {code: crossed-bounds, at: "minReplicas:", edits: ["minReplicas: ${app.floor}", "minReplicas: ${schema.spec.workerGroupReplicas}"]}
  - {code: missing-edge, at: "name: ${schema.spec.cloudEnvSecretName} #", edits: ["${cloudEnv.metadata.name}", "${schema.spec.cloudEnvSecretName} #"]}
ai-inference-stack:
  - {code: replicas-contested, at: "replicas: ${schema", edits: ["ignoreFields: [spec.replicas]", ""]}
  - {code: crossed-bounds, at: "minReplicas: $", edits: ["self.spec.minReplicas <= self.spec.maxReplicas", "self.spec.gpus > 0"]}
  - {code: editable-identity, at: dbInstanceIdentifier, edits: ["Identifier: ${app.cloudName}", "Identifier: ${app.cloudName}-${schema.spec.gpuType}"]}
  - {code: exposed-secret, at: "PASSWORD:", edits: ["BUCKET_NAME:", "PASSWORD: ${base64.encode(bytes(random.seededString(24, schema.metadata.uid)))}\n          BUCKET_NAME:"]}
  - {code: type-mismatch, at: DATABASE_PORT, edits: ["base64.encode(bytes(string(database.status.endpoint.port)))", "database.status.endpoint.port"]}
  - {code: unused-input, at: "modelName: string", edits: ["${schema.spec.modelName}", "a-model"]}
  - {code: unused-input, at: "gpuType: string", edits: ["${schema.spec.gpuType}", "g5.12xlarge", "self.spec.gpuType", '"g5"', "self.spec.gpuType", '"g5"']}
eks-cluster-stack:
  - {code: missing-edge, at: "clusterName: ${schema", edits: ["clusterName: ${cluster.spec.name}\n          version: ${cluster.spec.version}", "clusterName: ${schema.metadata.namespace}_${schema.metadata.name}_eks"]}
  - {code: unknown-field, at: nodegroupName, edits: ["name: default", "nodegroupName: default"]}
  - {code: editable-identity, at: "- ${schema.spec.nodes.instanceType}", edits: ["large\" immutable=true", "large\""]}
  - {code: unused-input, at: "region: string", edits: ["${schema.spec.region}", "us-east-1", "${schema.spec.region}", "us-east-1"]}
  - {code: crossed-bounds, at: "minSize:", edits: ["nodes.min < schema.spec.nodes.max ? schema.spec.nodes.min : schema.spec.nodes.max}", "nodes.min}"]}
  - {code: unserved-kind, at: "kind: ResourceGroup", edits: [ResourceGraphDefinition, ResourceGroup]}
model-storage:
  - {code: shared-name, at: "name: ${app.name}", edits: ["crossplane.io/external-name: ${schema.spec.modelBucketPrefix}", "note: ${schema.spec.modelBucketPrefix}"]}
  - {code: unknown-field, at: "deletionPolicy: Orphan #", edits: ["managementPolicies: [Observe, Create, Update, LateInitialize]", "deletionPolicy: Orphan #"]}
  - {code: unretained-data, at: "kind: Bucket", edits: ["deletionPolicy: Orphan", "", "[Observe, Create, Update, LateInitialize]", "['*']"]}
  - {code: unknown-field, at: "region: here", edits: ["assumeRolePolicy:", "region: here\n            assumeRolePolicy:"]}
  - {code: editable-identity, at: "external-name: ${schema", edits: ["required=true immutable=true", "required=true"]}
