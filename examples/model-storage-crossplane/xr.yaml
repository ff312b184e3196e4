apiVersion: storage.example.com/v1alpha1
kind: XAIModelStorage
metadata:
  name: drafts
spec:
  modelBucketPrefix: acme-models
  serviceAccountName: model-reader
  oidcProviderARN: arn:aws:iam::111122223333:oidc-provider/oidc.example.com/id/1
