{apiVersion: v1, kind: Secret, metadata: {name: login}, data: {password: aHVudGVyMmh1bnRlcjI=}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: report}}
