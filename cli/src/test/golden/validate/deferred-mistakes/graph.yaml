apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: shop}
spec:
  schema: {apiVersion: v1, kind: Shop}
  resources:
    - id: values
      deferSchemaResolution: true
      def: {port: 80}
    - id: computed
      deferSchemaResolution: true
      template: {apiVersion: example.com/v1, kind: "${schema.kind}", metadata: {name: web}}
    - id: absent
      deferSchemaResolution: true
      template: {apiVersion: example.com/v1, kind: Monitor, metadata: {name: "${schema.metadata.nmae}"}}
    - id: known
      deferSchemaResolution: true
      template: {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {prots: []}}
---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: operator}
spec:
  schema: {apiVersion: v1, kind: Operator}
  resources:
    - id: crd
      template:
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: probes.example.com}
        spec:
          group: example.com
          names: {kind: Probe, plural: probes}
          scope: Namespaced
          versions:
            - name: v1
              served: true
              storage: true
              schema: {openAPIV3Schema: {type: object, properties: {port: {type: integer}}}}
    - id: probe
      deferSchemaResolution: true
      dependsOn: [crd]
      template: {apiVersion: example.com/v1, kind: Probe, metadata: {name: web}, port: http}
