apiVersion: v1
kind: List
items:
  - {apiVersion: kro.run/v1, kind: Digest, metadata: {name: d, namespace: shop, uid: u-1}}
  - {apiVersion: v1, kind: Secret, metadata: {name: main}, stringData: {key: open}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: second, namespace: shop, labels: {team: a, tier: w}}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: first, labels: {team: a}}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: elsewhere, namespace: other, labels: {team: a}}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: old, labels: {team: a, old: ""}}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: tier, labels: {team: a, tier: z}}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: team, labels: {team: b}}}
