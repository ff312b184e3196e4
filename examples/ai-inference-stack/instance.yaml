apiVersion: platform.example.com/v1alpha1
kind: AIInferenceStack
metadata:
  name: search
spec:
  modelName: Qwen/Qwen2.5-14B-Instruct
  gpus: 4
  maxReplicas: 8
