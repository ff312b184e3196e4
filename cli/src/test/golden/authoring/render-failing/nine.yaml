{apiVersion: example.com/v1, kind: Shop, metadata: {name: big}, spec: {owner: x, replicas: 9}}
