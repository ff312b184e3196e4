version: 1
instance: instance.yaml
tests:
  - name: its whole life
    steps:
      - expect:
          absent: [bucket, database]
          status: {state: IN_PROGRESS}
      - observe:
          platform: &defaults
            metadata: {name: inference-defaults}
            data: {serviceAccountName: inference, subnetGroup: private, securityGroupID: sg-0a1b2c3d}
        expect:
          objects:
            database: {spec: {dbSubnetGroupName: private, vpcSecurityGroupIDs: [sg-0a1b2c3d]}}
          absent: [connection, deployment]
      - observe: &running
          platform: *defaults
          bucket:
            status:
              ackResourceMetadata: {arn: "arn:aws:s3:::inference", ownerAccountID: "111122223333", region: us-east-1}
              conditions: [{type: ACK.ResourceSynced, status: "True"}]
          database:
            status:
              dbInstanceStatus: available
              endpoint: {address: db.example.com, port: 5432}
              masterUserSecret: {secretARN: "arn:aws:secretsmanager:us-east-1:111122223333:secret:rds"}
          deployment:
            metadata: {generation: 1}
            status: {observedGeneration: 1, updatedReplicas: 2, availableReplicas: 2}
        expect:
          objects:
            connection: {data: {DATABASE_PORT: NTQzMg==}}
            deployment: {spec: {replicas: 2, template: {spec: {serviceAccountName: inference}}}}
          status: {state: ACTIVE, endpoint: "http://search-inference.default.svc", databaseHost: db.example.com, availableReplicas: 2}
      - edit: {spec: {minReplicas: 1, database: {storageGiB: 50}}}
        expect:
          objects:
            database: {spec: {allocatedStorage: 50}}
            deployment: {spec: {replicas: 2}}
            autoscaler: {spec: {minReplicas: 1, maxReplicas: 8}}
          status: {state: ACTIVE}

  - name: an instance that gives everything needs no defaults
    steps:
      - edit: {spec: {serviceAccountName: own, database: {subnetGroup: own, securityGroupID: sg-own}}}
        expect:
          excluded: [platform]
          objects:
            database: {spec: {dbSubnetGroupName: own}}

  - name: a new default does not move a database
    steps:
      - observe: *running
      - observe:
          platform: {data: {subnetGroup: other}}
        expect:
          objects:
            database: {spec: {dbSubnetGroupName: private}}

  - name: the bounds cannot cross
    steps:
      - edit: {spec: {minReplicas: 9}}
        expect:
          rejected: minReplicas must not exceed maxReplicas

  - name: it cannot ask for more GPUs than its nodes have
    steps:
      - edit: {spec: {gpuType: g5.xlarge}}
        expect:
          rejected: fewer GPUs
