apiVersion: kro.run/v1alpha1
kind: Graph
metadata: {name: site, namespace: shop}
spec:
  serviceAccountName: writer
  nodes:
    - id: schema
      ref: {apiVersion: v1, kind: Secret, metadata: {name: login}}
    - id: names
      def: {kind: ConfigMap, disk: data2}
    - id: store
      graph:
        nodes:
          - id: disk
            template: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: "${names.disk}"}}
    - id: computed
      deletionPolicy: Orphan
      template: {apiVersion: v1, kind: "${names.kind}", metadata: {name: computed}}
    - id: mark
      patch:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: report}
        data: {disk: "${store.disk.metadata.name}", login: "${'new:' + string(schema.data.password)}"}
    - id: inner
      template:
        apiVersion: kro.run/v1alpha1
        kind: Graph
        metadata: {name: inner}
        spec:
          nodes:
            - id: note
              template: {apiVersion: v1, kind: ConfigMap, metadata: {name: note}, data: {disk: "${names.disk}"}}
