{apiVersion: kro.run/v1alpha1, kind: Shop, metadata: {name: typo}, spec: {image: a, sise: 3}}
---
{apiVersion: kro.run/v1alpha1, kind: Shop, metadata: {name: large}, spec: {image: a, size: 30}}
---
{apiVersion: kro.run/v1, kind: Shop, metadata: {name: mixed}, spec: {image: a, size: 3}}
---
{apiVersion: kro.run/v2, kind: Shop, metadata: {name: early}, spec: {image: a}}
