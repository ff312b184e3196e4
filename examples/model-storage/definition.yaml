apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: model-storage
spec:
  schema:
    group: platform.example.com
    apiVersion: v1alpha1
    kind: XAIModelStorage
    spec:
      modelBucketPrefix: string | required=true immutable=true pattern="^[a-z0-9][-a-z0-9]*$" minLength=3 maxLength=40
      serviceAccountName: string | required=true pattern="^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$" description="The one account that may read the models"
      oidcProviderARN: string | required=true immutable=true pattern="^arn:aws[-a-z]*:iam::[0-9]{12}:oidc-provider/.+$"
      region: string | default="ap-northeast-2" immutable=true
    status:
      bucketArn: ${bucket.status.atProvider.arn}
      keyArn: ${key.status.atProvider.arn}
      iamRoleArn: ${role.status.atProvider.arn}
      secretName: ${cloudEnv.metadata.name}

  resources:
    - id: app
      def:
        name: ${schema.metadata.name}-models
        # Crossplane's default name would ignore the namespace and the cluster.
        tag: ${random.seededString(12, schema.spec.oidcProviderARN + "/" + schema.metadata.namespace + "/" + schema.metadata.name)}
        issuer: ${schema.spec.oidcProviderARN.split(":oidc-provider/")[1]}

    - id: bucket
      deletionPolicy: Orphan
      readyWhen:
        - ${["Ready", "Synced"].all(t, bucket.status.conditions.exists(c, c.type == t && c.status == "True"))}
        - ${bucket.status.atProvider.arn != ""}
      template:
        apiVersion: s3.aws.m.upbound.io/v1beta1
        kind: Bucket
        metadata:
          name: ${app.name}
          annotations:
            crossplane.io/external-name: ${schema.spec.modelBucketPrefix}-${app.tag}
        spec:
          managementPolicies: [Observe, Create, Update, LateInitialize]
          forProvider:
            region: ${schema.spec.region}

    - id: key
      # AWS chooses a key's id, so only this object can lead a new instance back to it.
      deletionPolicy: Orphan
      readyWhen:
        - ${["Ready", "Synced"].all(t, key.status.conditions.exists(c, c.type == t && c.status == "True"))}
        - ${key.status.atProvider.arn != ""}
      template:
        apiVersion: kms.aws.m.upbound.io/v1beta1
        kind: Key
        metadata:
          name: ${app.name}
        spec:
          managementPolicies: [Observe, Create, Update, LateInitialize]
          forProvider:
            region: ${schema.spec.region}
            description: Models of ${schema.metadata.namespace}/${schema.metadata.name}
            enableKeyRotation: true

    - id: role
      readyWhen:
        - ${["Ready", "Synced"].all(t, role.status.conditions.exists(c, c.type == t && c.status == "True"))}
        - ${role.status.atProvider.arn != ""}
      template:
        apiVersion: iam.aws.m.upbound.io/v1beta1
        kind: Role
        metadata:
          name: ${app.name}
          annotations:
            crossplane.io/external-name: model-reader-${app.tag}
        spec:
          forProvider:
            assumeRolePolicy: >-
              ${json.marshal({"Version": "2012-10-17", "Statement": [{
                "Effect": "Allow",
                "Action": "sts:AssumeRoleWithWebIdentity",
                "Principal": {"Federated": schema.spec.oidcProviderARN},
                "Condition": {"StringEquals": {
                  app.issuer + ":aud": "sts.amazonaws.com",
                  app.issuer + ":sub": "system:serviceaccount:" + schema.metadata.namespace + ":" + schema.spec.serviceAccountName}}}]})}
            inlinePolicy:
              - name: read-models
                policy: >-
                  ${json.marshal({"Version": "2012-10-17", "Statement": [
                    {"Effect": "Allow", "Action": "s3:ListBucket", "Resource": bucket.status.atProvider.arn},
                    {"Effect": "Allow", "Action": "s3:GetObject", "Resource": bucket.status.atProvider.arn + "/*"},
                    {"Effect": "Allow", "Action": "kms:Decrypt", "Resource": key.status.atProvider.arn}]})}

    # Its readers wait only for it to exist, so no value here has a fallback.
    - id: cloudEnv
      template:
        apiVersion: v1
        kind: Secret
        metadata:
          name: ${schema.metadata.name}-cloud-env
        data:
          MODEL_S3_BUCKET: ${base64.encode(bytes(bucket.metadata.annotations["crossplane.io/external-name"]))}
          MODEL_S3_BUCKET_ARN: ${base64.encode(bytes(bucket.status.atProvider.arn))}
          MODEL_KMS_KEY_ARN: ${base64.encode(bytes(key.status.atProvider.arn))}
          MODEL_ROLE_ARN: ${base64.encode(bytes(role.status.atProvider.arn))}
          AWS_REGION: ${base64.encode(bytes(schema.spec.region))}
