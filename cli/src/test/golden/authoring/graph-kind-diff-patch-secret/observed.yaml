apiVersion: v1
kind: Secret
metadata: {name: login, namespace: default}
data: {token: bmV3LXRva2Vu}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: default}
data: {token: b2xkLXRva2Vu}
