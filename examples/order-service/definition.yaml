apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: order-service
spec:
  schema:
    group: platform.example.com
    apiVersion: v1alpha1
    kind: OrderService
    spec:
      image: string | required=true description="The service's container image"
      serviceAccountName: string | required=true description="An account whose AWS role may use the queue and the table"
      replicas: integer | default=2 minimum=1 maximum=10
      visibilityTimeoutSeconds: integer | default=30 minimum=0 maximum=43200
      partitionKey: string | default="orderId" immutable=true description="The table's hash key"
    status:
      queueURL: ${queue.status.queueURL}
      tableARN: ${table.status.ackResourceMetadata.arn}
      availableReplicas: ${deployment.status.?availableReplicas.orValue(0)}

  resources:
    - id: queue
      deletionPolicy: Orphan
      readyWhen:
        - ${queue.status.conditions.exists(c, c.type == "ACK.ResourceSynced" && c.status == "True")}
        - ${queue.status.queueURL != ""}
      template:
        apiVersion: sqs.services.k8s.aws/v1alpha1
        kind: Queue
        metadata:
          name: ${schema.metadata.name}-orders
          annotations:
            services.k8s.aws/deletion-policy: retain
        spec:
          # Neither name can hold an underscore, so no two instances get one queue.
          queueName: ${schema.metadata.namespace}_${schema.metadata.name}_orders
          visibilityTimeout: ${string(schema.spec.visibilityTimeoutSeconds)}
          sqsManagedSSEEnabled: "true"

    - id: table
      # The object stays too, so that an instance which is created again takes the same table back.
      deletionPolicy: Orphan
      readyWhen:
        - ${table.status.tableStatus == "ACTIVE"}
      template:
        apiVersion: dynamodb.services.k8s.aws/v1alpha1
        kind: Table
        metadata:
          name: ${schema.metadata.name}-order-table
          annotations:
            services.k8s.aws/deletion-policy: retain
        spec:
          tableName: ${schema.metadata.namespace}_${schema.metadata.name}_orders
          billingMode: PAY_PER_REQUEST
          continuousBackups: {pointInTimeRecoveryEnabled: true}
          attributeDefinitions:
            - attributeName: ${schema.spec.partitionKey}
              attributeType: S
          keySchema:
            - attributeName: ${schema.spec.partitionKey}
              keyType: HASH

    - id: config
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: ${schema.metadata.name}-orders
        data:
          QUEUE_URL: ${queue.status.queueURL}
          TABLE_NAME: ${table.spec.tableName}
          TABLE_ARN: ${table.status.ackResourceMetadata.arn}
          VISIBILITY_TIMEOUT_SECONDS: ${queue.spec.visibilityTimeout}

    - id: deployment
      readyWhen:
        - ${deployment.status.?observedGeneration.orValue(0) >= deployment.metadata.generation}
        - ${deployment.status.?replicas.orValue(0) == deployment.spec.replicas}
        - ${deployment.status.?updatedReplicas.orValue(0) == deployment.spec.replicas}
        - ${deployment.status.?availableReplicas.orValue(0) == deployment.spec.replicas}
      template:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: ${schema.metadata.name}-orders
        spec:
          replicas: ${schema.spec.replicas}
          selector:
            matchLabels: &labels
              app.kubernetes.io/name: order-service
              app.kubernetes.io/instance: ${schema.metadata.name}
          template:
            metadata:
              labels: *labels
              annotations:
                # Pods read their environment once, so a change of it has to roll them.
                platform.example.com/config-hash: ${base64.encode(hash.sha256(json.marshal(config.data)))}
            spec:
              serviceAccountName: ${schema.spec.serviceAccountName}
              securityContext:
                runAsNonRoot: true
                seccompProfile: {type: RuntimeDefault}
              containers:
                - name: orders
                  image: ${schema.spec.image}
                  envFrom:
                    - configMapRef:
                        name: ${config.metadata.name}
                  resources:
                    requests: {cpu: 100m, memory: 128Mi}
                    limits: {memory: 512Mi}
                  securityContext:
                    allowPrivilegeEscalation: false
                    readOnlyRootFilesystem: true
                    capabilities: {drop: [ALL]}
                  volumeMounts:
                    - {name: tmp, mountPath: /tmp}
              volumes:
                - {name: tmp, emptyDir: {}}
