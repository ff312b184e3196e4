---
{apiVersion: example.com/v1, kind: Shop, metadata: {name: a}, spec: {owner: x}}
---
{apiVersion: example.com/v1, kind: Shop, metadata: {name: b}, spec: {owner: x, cache: true}}
---
{apiVersion: example.com/v1, kind: Shop, metadata: {name: c}, spec: {owner: x, replicas: 5}}
