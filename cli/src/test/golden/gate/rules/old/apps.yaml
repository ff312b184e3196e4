{apiVersion: kro.run/v1, kind: App, metadata: {name: steady}, spec: {gpus: 6}}
---
{apiVersion: kro.run/v1, kind: App, metadata: {name: growing}, spec: {}}
