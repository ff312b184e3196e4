apiVersion: kro.run/v1alpha1
kind: Graph
metadata: {name: Site, lables: {}}
spec:
  nodes:
    - id: outer
      graph:
        nodes:
          - id: settings
            template: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, date: {}}
---
apiVersion: kro.run/v1
kind: Graph
metadata: {name: version}
spec: {nodes: [{id: a, def: {b: c}}]}
---
apiVersion: kro.run/v1alpha1
kind: Grpah
metadata: {name: kind}
spec: {nodes: [{id: a, def: {b: c}}]}
