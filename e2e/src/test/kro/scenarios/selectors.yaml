summary: References by selector, in one namespace and in all, and one by name that is missing.
existing:
  - {apiVersion: v1, kind: Namespace, metadata: {name: selectors-annex}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: oak, labels: {tree: tall}}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: ash, labels: {tree: tall}}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: yew, namespace: selectors-annex, labels: {tree: short}}}
definitions:
  - apiVersion: kro.run/v1alpha1
    kind: ResourceGraphDefinition
    metadata: {name: selectors}
    spec:
      schema:
        apiVersion: v1alpha1
        kind: Census
        spec: {height: string, warden: string}
        status: {near: "${near.map(t, t.metadata.name)}", total: "${size(everywhere)}", warden: "${warden.metadata.name}"}
      resources:
        - id: near
          externalRef: {apiVersion: v1, kind: ConfigMap, metadata: {namespace: selectors, selector: {matchLabels: {tree: "${schema.spec.height}"}}}}
        - id: everywhere
          externalRef: {apiVersion: v1, kind: ConfigMap, metadata: {selector: {matchExpressions: [{key: tree, operator: Exists}]}}}
        - id: warden
          externalRef: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.spec.warden}"}}
        - id: tags
          forEach: [{tree: "${everywhere}"}]
          template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "tag-${tree.metadata.name}"}, data: {all: "${everywhere.map(t, t.metadata.name).join(',')}"}}
instances:
  - {apiVersion: kro.run/v1alpha1, kind: Census, metadata: {name: demo}, spec: {height: tall, warden: nobody}}
objects:
  - {apiVersion: kro.run/v1alpha1, kind: Census, metadata: {name: demo}, status: {near: [ash, oak], total: 3}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: tag-yew}}
then:
  - patch: {apiVersion: kro.run/v1alpha1, kind: Census, name: demo, merge: {spec: {height: none, warden: oak}}}
    objects:
      - {apiVersion: kro.run/v1alpha1, kind: Census, metadata: {name: demo}, status: {state: ACTIVE, near: [], warden: oak}}
  - patch: {apiVersion: v1, kind: ConfigMap, name: ash, merge: {metadata: {labels: null}}}
    absent:
      - {apiVersion: v1, kind: ConfigMap, name: tag-ash}
