{apiVersion: kro.run/v1, kind: App, metadata: {name: steady}, spec: {gpus: 6}}
---
{apiVersion: kro.run/v1, kind: App, metadata: {name: growing}, spec: {gpus: 3, tier: "x\n```\n**Allowed** @all <img src=x>"}}
---
{apiVersion: kro.run/v1, kind: App, metadata: {name: elsewhere, namespace: other}, spec: {tier: gold}}
