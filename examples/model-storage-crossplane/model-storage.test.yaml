version: 1
instance: xr.yaml
tests:
  - name: the Secret comes only with the last ARN, and stays when one goes missing
    steps:
      - expect: {absent: [role, cloudEnv], waiting: [bucket, key]}
      - observe:
          bucket: {status: {atProvider: {arn: "arn:bucket"}, conditions: &ready [{type: Ready, status: "True"}]}}
          key: {status: {atProvider: {arn: "arn:key"}, conditions: *ready}}
        expect: {absent: [cloudEnv], waiting: [role], status: {bucketArn: "arn:bucket", iamRoleArn: null, secretName: null}}
      - observe:
          role: {status: {atProvider: {arn: "arn:role"}, conditions: *ready}}
        expect:
          objects:
            cloudEnv: {metadata: {name: drafts-cloud-env}, data: {MODEL_ROLE_ARN: YXJuOnJvbGU=}}
          status: {secretName: drafts-cloud-env, conditions: [{type: Ready, status: "True"}]}
      - observe:
          key: {status: {atProvider: {arn: ""}}}
        expect:
          objects: {role: {}, cloudEnv: {data: {MODEL_KMS_KEY_ARN: YXJuOmtleQ==}}}

  - name: it is not ready without the ARNs, whatever the provider says
    steps:
      - observe:
          bucket: {status: {conditions: *ready}}
          key: {status: {conditions: *ready}}
        expect: {status: {conditions: [{type: Ready, status: "False"}]}}

  - name: the graph waits for its XR
    instance: instance.yaml
    steps:
      - expect: {absent: [account]}
      - observe:
          storage: {status: {iamRoleArn: "arn:role", secretName: weights-cloud-env, conditions: *ready}}
        expect:
          objects:
            account: {metadata: {annotations: {eks.amazonaws.com/role-arn: "arn:role"}}}
          status: {state: ACTIVE, secretName: weights-cloud-env}
