apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: model-store
spec:
  schema:
    group: platform.example.com
    apiVersion: v1alpha1
    kind: ModelStore
    spec:
      serviceAccountName: string | required=true pattern="^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$" description="The account to create, which may read the models"
    status:
      secretName: ${storage.status.secretName}

  resources:
    - id: storage
      readyWhen:
        - ${storage.status.conditions.exists(c, c.type == "Ready" && c.status == "True")}
      template:
        apiVersion: storage.example.com/v1alpha1
        kind: XAIModelStorage
        metadata:
          name: ${schema.metadata.name}
        spec:
          # The platform's own values.
          modelBucketPrefix: acme-models
          oidcProviderARN: arn:aws:iam::111122223333:oidc-provider/oidc.example.com/id/1
          serviceAccountName: ${schema.spec.serviceAccountName}

    - id: account
      template:
        apiVersion: v1
        kind: ServiceAccount
        metadata:
          name: ${schema.spec.serviceAccountName}
          annotations:
            eks.amazonaws.com/role-arn: ${storage.status.iamRoleArn}
