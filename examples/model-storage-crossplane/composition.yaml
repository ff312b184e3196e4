apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: model-storage
spec:
  compositeTypeRef: {apiVersion: storage.example.com/v1alpha1, kind: XAIModelStorage}
  mode: Pipeline
  pipeline:
    - step: compose
      functionRef: {name: function-go-templating}
      input:
        apiVersion: gotemplating.fn.crossplane.io/v1beta1
        kind: GoTemplate
        source: Inline
        inline:
          template: |
            {{- $xr := .observed.composite.resource }}
            {{- $observed := .observed.resources | default dict }}
            {{- $name := printf "%s-models" $xr.metadata.name }}
            {{- /* The provider's ARN is the cluster's own, so that two clusters never share a name. */}}
            {{- $tag := list $xr.spec.oidcProviderARN $xr.metadata.namespace $xr.metadata.name | join "/" | sha256sum | trunc 12 }}
            {{- $bucket := printf "%s-%s" $xr.spec.modelBucketPrefix $tag }}
            {{- /* What is left out is deleted. So an ARN that goes missing for a while falls back to the last one. */}}
            {{- $bucketArn := dig "bucket" "resource" "status" "atProvider" "arn" "" $observed | default (dig "status" "bucketArn" "" $xr) }}
            {{- $keyArn := dig "key" "resource" "status" "atProvider" "arn" "" $observed | default (dig "status" "keyArn" "" $xr) }}
            {{- $roleArn := dig "role" "resource" "status" "atProvider" "arn" "" $observed | default (dig "status" "iamRoleArn" "" $xr) }}
            {{- $isComplete := and $bucketArn $keyArn $roleArn }}
            ---
            apiVersion: s3.aws.m.upbound.io/v1beta1
            kind: Bucket
            metadata:
              name: {{ $name }}
              annotations:
                {{ setResourceNameAnnotation "bucket" }}
                crossplane.io/external-name: {{ $bucket }}
            spec:
              # Without Delete, the models outlive this object.
              managementPolicies: [Observe, Create, Update, LateInitialize]
              forProvider:
                region: {{ $xr.spec.region | quote }}
            ---
            apiVersion: kms.aws.m.upbound.io/v1beta1
            kind: Key
            metadata:
              name: {{ $name }}
              annotations:
                {{ setResourceNameAnnotation "key" }}
            spec:
              managementPolicies: [Observe, Create, Update, LateInitialize]
              forProvider:
                region: {{ $xr.spec.region | quote }}
                description: Models of {{ $xr.metadata.namespace }}/{{ $xr.metadata.name }}
                enableKeyRotation: true
            {{- if and $bucketArn $keyArn }}
            {{- $issuer := splitList ":oidc-provider/" $xr.spec.oidcProviderARN | last }}
            {{- $account := printf "system:serviceaccount:%s:%s" $xr.metadata.namespace $xr.spec.serviceAccountName }}
            {{- $trust := dict "Effect" "Allow" "Action" "sts:AssumeRoleWithWebIdentity" "Principal" (dict "Federated" $xr.spec.oidcProviderARN)
                  "Condition" (dict "StringEquals" (dict (print $issuer ":aud") "sts.amazonaws.com" (print $issuer ":sub") $account)) }}
            {{- $rights := list
                  (dict "Effect" "Allow" "Action" "s3:ListBucket" "Resource" $bucketArn)
                  (dict "Effect" "Allow" "Action" "s3:GetObject" "Resource" (print $bucketArn "/*"))
                  (dict "Effect" "Allow" "Action" "kms:Decrypt" "Resource" $keyArn) }}
            ---
            apiVersion: iam.aws.m.upbound.io/v1beta1
            kind: Role
            metadata:
              name: {{ $name }}
              annotations:
                {{ setResourceNameAnnotation "role" }}
                crossplane.io/external-name: model-reader-{{ $tag }}
            spec:
              forProvider:
                assumeRolePolicy: {{ dict "Version" "2012-10-17" "Statement" (list $trust) | toJson | quote }}
                inlinePolicy:
                  - name: read-models
                    policy: {{ dict "Version" "2012-10-17" "Statement" $rights | toJson | quote }}
            {{- end }}
            {{- if $isComplete }}
            ---
            apiVersion: v1
            kind: Secret
            metadata:
              name: {{ $xr.metadata.name }}-cloud-env
              annotations:
                {{ setResourceNameAnnotation "cloudEnv" }}
            data:
              MODEL_S3_BUCKET: {{ $bucket | b64enc | quote }}
              MODEL_S3_BUCKET_ARN: {{ $bucketArn | b64enc | quote }}
              MODEL_KMS_KEY_ARN: {{ $keyArn | b64enc | quote }}
              MODEL_ROLE_ARN: {{ $roleArn | b64enc | quote }}
              AWS_REGION: {{ $xr.spec.region | b64enc | quote }}
            {{- end }}
            ---
            apiVersion: storage.example.com/v1alpha1
            kind: XAIModelStorage
            {{- if not $isComplete }}
            metadata:
              annotations:
                gotemplating.fn.crossplane.io/ready: "False"
            {{- end }}
            status:
              {{- /* An empty value would let a reader go ahead. */}}
              {{- $status := dict }}
              {{- range $field, $value := dict "bucketArn" $bucketArn "keyArn" $keyArn "iamRoleArn" $roleArn "secretName" (and $isComplete (print $xr.metadata.name "-cloud-env")) }}
              {{- if $value }}{{ $_ := set $status $field $value }}{{ end }}
              {{- end }}
              {{ toJson $status }}
    - step: ready
      functionRef: {name: function-auto-ready}
