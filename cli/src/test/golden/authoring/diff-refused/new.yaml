apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: core}
spec:
  schema: {apiVersion: v1, kind: Inner, spec: {zone: string | immutable=true, key: string}}
  resources:
    - {id: note, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}"}, data: {key: "${schema.spec.key}"}}}
---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: outer}
spec:
  schema: {apiVersion: v1, kind: Outer, spec: {home: string | immutable=true}}
  resources:
    - {id: secret, template: {apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {a: "1111", b: "2222"}}}
    - {id: fed, template: {apiVersion: kro.run/v1, kind: Inner, metadata: {name: fed}, spec: {key: "${string(secret.data.a)}"}}}
    - {id: moved, updatePolicy: Recreate, template: {apiVersion: kro.run/v1, kind: Inner, metadata: {name: moved}, spec: {zone: east, key: k}}}
    - {id: address, template: {apiVersion: v1, kind: Service, metadata: {name: address}, spec: {ports: [{port: 1}]}}}
    - {id: renamed, template: {apiVersion: v1, kind: ServiceAccount, metadata: {name: before, annotations: {ip: none}}}}
    - {id: labelled, includeWhen: ["${has(schema.metadata.labels) && has(schema.metadata.labels.extra)}"], template: {apiVersion: v1, kind: LimitRange, metadata: {name: labelled}}}
---
{apiVersion: kro.run/v1, kind: Outer, metadata: {name: o, labels: {extra: "yes"}}, spec: {home: there}}
