{apiVersion: v1, kind: Service, metadata: {name: books-db}, spec: {clusterIP: 10.0.0.7}}
---
{apiVersion: v1, kind: Service, metadata: {name: boks-db}}
