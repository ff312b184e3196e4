apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: xaimodelstorages.storage.example.com
spec:
  group: storage.example.com
  scope: Namespaced
  names: {kind: XAIModelStorage, plural: xaimodelstorages}
  versions:
    - name: v1alpha1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            metadata:
              type: object
              properties:
                name: {type: string, maxLength: 40}
            spec:
              type: object
              required: [modelBucketPrefix, serviceAccountName, oidcProviderARN]
              # The patterns also keep each value from breaking out of its place in the template.
              properties:
                modelBucketPrefix:
                  type: string
                  pattern: ^[a-z0-9][-a-z0-9]{2,39}$
                  x-kubernetes-validations: [{rule: self == oldSelf, message: it is immutable}]
                serviceAccountName:
                  type: string
                  description: The one account that may read the models
                  pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                oidcProviderARN:
                  type: string
                  pattern: ^arn:aws[-a-z]*:iam::[0-9]{12}:oidc-provider/[-./\w]+$
                  x-kubernetes-validations: [{rule: self == oldSelf, message: it is immutable}]
                region:
                  type: string
                  default: ap-northeast-2
                  pattern: ^[-a-z0-9]+$
                  x-kubernetes-validations: [{rule: self == oldSelf, message: it is immutable}]
            status:
              type: object
              properties:
                bucketArn: {type: string}
                keyArn: {type: string}
                iamRoleArn: {type: string}
                secretName: {type: string}
