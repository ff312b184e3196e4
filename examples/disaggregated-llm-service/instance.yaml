apiVersion: platform.example.com/v1alpha1
kind: DisaggregatedLLMService
metadata:
  name: chat
spec:
  modelName: meta-llama/Llama-3.3-70B-Instruct
  cloudEnvSecretName: weights-cloud-env
  serviceAccountName: model-reader
  workerGroupReplicas: 2
  nodesPerGroup: 2
  gpusPerNode: 8
  loraAdapters:
    - name: support
      versions:
        - {name: v1, path: /adapters/support-v1, weight: 90}
        - {name: v2, path: /adapters/support-v2, weight: 10}
