version: 1
instance: instance.yaml
tests:
  - name: its whole life
    steps:
      - expect:
          objects:
            bucket: {spec: {forProvider: {region: ap-northeast-2}}}
          absent: [role, cloudEnv]
          status: {state: IN_PROGRESS}
      - observe: &stored
          bucket:
            status:
              atProvider: {arn: "arn:aws:s3:::acme-models"}
              conditions: &synced
                - {type: Ready, status: "True", reason: Available, lastTransitionTime: "2026-01-01T00:00:00Z"}
                - {type: Synced, status: "True", reason: ReconcileSuccess, lastTransitionTime: "2026-01-01T00:00:00Z"}
          key:
            status:
              atProvider: {arn: "arn:aws:kms:ap-northeast-2:111122223333:key/1"}
              conditions: *synced
        expect:
          objects:
            role: {metadata: {name: weights-models}}
          absent: [cloudEnv]
      - observe:
          role:
            status:
              atProvider: {arn: "arn:aws:iam::111122223333:role/model-reader"}
              conditions: *synced
        expect:
          objects:
            cloudEnv: {data: {MODEL_S3_BUCKET_ARN: YXJuOmF3czpzMzo6OmFjbWUtbW9kZWxz}}
          status: {state: ACTIVE, secretName: weights-cloud-env, iamRoleArn: "arn:aws:iam::111122223333:role/model-reader"}
      - edit: {spec: {serviceAccountName: trainer}}
        expect:
          objects:
            role:
              spec:
                forProvider:
                  assumeRolePolicy: "{\"Statement\":[{\"Action\":\"sts:AssumeRoleWithWebIdentity\",\"Condition\":{\"StringEquals\":{\
                    \"oidc.example.com/id/1:aud\":\"sts.amazonaws.com\",\
                    \"oidc.example.com/id/1:sub\":\"system:serviceaccount:default:trainer\"}},\"Effect\":\"Allow\",\
                    \"Principal\":{\"Federated\":\"arn:aws:iam::111122223333:oidc-provider/oidc.example.com/id/1\"}}],\"Version\":\"2012-10-17\"}"
          status: {state: ACTIVE}

  - name: there is no Secret while an ARN is missing
    steps:
      - observe: *stored
      - observe:
          role: {status: {conditions: *synced}}
        expect:
          absent: [cloudEnv]
          waiting: [role, cloudEnv]

  - name: the bucket cannot be renamed
    steps:
      - observe: *stored
      - edit: {spec: {modelBucketPrefix: other}}
        expect:
          rejected: immutable
