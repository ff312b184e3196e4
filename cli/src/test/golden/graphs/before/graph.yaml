apiVersion: kro.run/v1alpha1
kind: Graph
metadata: {name: site, namespace: shop}
spec:
  nodes:
    - id: schema
      ref: {apiVersion: v1, kind: Secret, metadata: {name: login}}
    - id: names
      def: {kind: ConfigMap, disk: data}
    - id: store
      graph:
        nodes:
          - id: disk
            template: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: "${names.disk}"}}
    - id: computed
      template: {apiVersion: v1, kind: "${names.kind}", metadata: {name: computed}}
    - id: mark
      patch:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: report}
        data: {disk: "${store.disk.metadata.name}", login: "${'old:' + string(schema.data.password)}"}
    - id: flag
      patch: {apiVersion: v1, kind: Service, metadata: {name: web}, status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}}
    - id: inner
      template:
        apiVersion: kro.run/v1alpha1
        kind: Graph
        metadata: {name: inner}
        spec:
          nodes:
            - id: note
              template: {apiVersion: v1, kind: ConfigMap, metadata: {name: note}, data: {disk: "${names.disk}"}}
