# Habits from other languages and from kro's early releases. One error for each mistake.
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: habits
spec:
  schema:
    apiVersion: v1
    kind: Habits
    spec:
      name: string
      tags: "[]string"
      labels: map[string]string
      hosts: string[]
      size: integer | min=1
      note: string | description=Shown on the page
      tier: string | default = web
    status:
      address: string
  resources:
    - name: early
      definition: {apiVersion: v1, kind: ConfigMap, metadata: {name: early}}
    - id: copies
      forEach:
        tag: ${schema.spec.tags}
      enabled: true
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: ${tag}
    - id: settings
      readyWhen: ${has(settings.data)}
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: ${schema.name}
        data:
          braces: ${{ schema.spec.name }}
          fallback: ${schema.spec.name ?? "web"}
          optional: ${schema.spec?.name}
          words: ${string(true and false)}
          equals: ${string(schema.spec.name = "web")}
          key: ${string(has(schema.spec.labels["app"]))}
          lower: ${schema.spec.name.toLowerCase()}
          hash: ${hash.sha256(schema.spec.name)}
          item: ${schema.spec.tags.first}
          own: ${schema.status.address}
          script: cd ${HOME} && echo ${schema.spec.nmae}
