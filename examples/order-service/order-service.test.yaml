version: 1
instance: instance.yaml
tests:
  - name: its whole life
    steps:
      - expect:
          objects:
            queue: {spec: {queueName: default_checkout_orders, visibilityTimeout: "30"}}
            table: {spec: {tableName: default_checkout_orders}}
          absent: [config, deployment]
          status: {state: IN_PROGRESS}
      - observe: &running
          queue:
            status:
              queueURL: https://sqs.us-east-1.amazonaws.com/111122223333/default_checkout_orders
              conditions: [{type: ACK.ResourceSynced, status: "True"}]
          table:
            status:
              tableStatus: ACTIVE
              ackResourceMetadata:
                arn: arn:aws:dynamodb:us-east-1:111122223333:table/default_checkout_orders
                ownerAccountID: "111122223333"
                region: us-east-1
          deployment:
            metadata: {generation: 1}
            status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, availableReplicas: 2}
        expect:
          objects:
            config: {data: {TABLE_NAME: default_checkout_orders}}
          status: {state: ACTIVE, availableReplicas: 2}
      - edit: {spec: {visibilityTimeoutSeconds: 120}}
        expect:
          objects:
            config: {data: {VISIBILITY_TIMEOUT_SECONDS: "120"}}
          status: {state: ACTIVE}

  - name: a change of the configuration rolls the pods
    steps:
      - observe: *running
        expect:
          objects:
            deployment: {spec: {template: {metadata: {annotations: {platform.example.com/config-hash: hgUvXEeaexpo76h5TuqG+jIaiH4ucIxfnSoD29Tjmn8=}}}}}
      - edit: {spec: {visibilityTimeoutSeconds: 120}}
        expect:
          objects:
            deployment: {spec: {template: {metadata: {annotations: {platform.example.com/config-hash: 0R+d92nYapw0txItIpKAWvQ+lSRTJY2iNNYoI4FM+vY=}}}}}

  - name: the table's key cannot be edited
    steps:
      - observe: *running
      - edit: {spec: {partitionKey: customerId}}
        expect:
          rejected: immutable
