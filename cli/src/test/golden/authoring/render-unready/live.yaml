{apiVersion: v1, kind: Service, metadata: {name: books-db}, spec: {clusterIP: 10.0.0.7}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: books}, status: {availableReplicas: 0}}
