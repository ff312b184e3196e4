apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: inner}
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
    - {id: fed, template: {apiVersion: kro.run/v1, kind: Inner, metadata: {name: fed}, spec: {key: "${string(secret.data.b)}"}}}
    - {id: moved, updatePolicy: Recreate, template: {apiVersion: kro.run/v1, kind: Inner, metadata: {name: moved}, spec: {zone: west, key: k}}}
    - {id: address, template: {apiVersion: v1, kind: Service, metadata: {name: address}, spec: {ports: [{port: 1}]}}}
    - {id: renamed, template: {apiVersion: v1, kind: ServiceAccount, metadata: {name: after, annotations: {ip: "${address.spec.clusterIP}"}}}}
    - {id: labelled, includeWhen: ["${has(schema.metadata.labels) && has(schema.metadata.labels.extra)}"], template: {apiVersion: v1, kind: LimitRange, metadata: {name: labelled}}}
---
{apiVersion: kro.run/v1, kind: Outer, metadata: {name: o}, spec: {home: here}}
