# Uses much of the language. The launcher's training run reads it too, so all of this starts quickly.
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: fleet
spec:
  schema:
    apiVersion: v1alpha1
    kind: Fleet
    types:
      Worker:
        name: string | required=true pattern="^[a-z]+$" maxLength=20
        weight: float | default=0.5 minimum=0 maximum=1
    spec:
      image: string | required=true immutable=true description="What each worker runs"
      tier: string | enum="dev,prod" default="dev"
      replicas: integer | default=1 minimum=0 validation="self <= 10"
      exposed: boolean | default=false
      ports: '[]integer | default=[80] minItems=1 uniqueItems=true'
      labels: 'map[string]string | default={"team": "web"}'
      workers: '[]Worker | default=[]'
      extra: object
    status:
      ready: ${workers.all(w, w.status.?readyReplicas.orValue(0) > 0)}
      names: ${workers.map(w, w.metadata.name).sortBy(name, size(name))}
      network:
        address: '${has(service.spec.clusterIP) ? service.spec.clusterIP : ""}'
        ports: ${service.spec.ports}
  resources:
  - id: settings
    externalRef:
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
  - id: secret
    template:
      apiVersion: v1
      kind: Secret
      metadata:
        name: ${schema.metadata.name}-${schema.spec.tier}
        labels: '${schema.spec.labels.merge({"tier": schema.spec.tier})}'
        annotations: ${schema.spec.labels.transformMap(key, value, value.upperAscii())}
      data:
        token: ${base64.encode(bytes(random.seededString(16, schema.metadata.uid)))}
      stringData:
        region: ${settings.data[?"region"].optMap(r, r.trim().lowerAscii()).orValue("none")}
        extra: ${json.marshal(schema.spec.extra)}
        summary: >-
          ${cel.bind(count, size(schema.spec.workers),
          "%d of %s".format([count * schema.spec.replicas, schema.spec.image.split(":")[0]]))}
        script: |
          echo ${schema.spec.ports.filter(p, p != 22 && !(p in [23, 25])).map(p, string(p)).join(",")}
  - id: workers
    forEach:
    - worker: ${schema.spec.workers}
    readyWhen:
    - ${each.status.conditions.exists(c, c.type == "Available" && c.status == "True")}
    template:
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: ${schema.metadata.name + "-" + worker.name.replace("_", "-")}
      spec:
        replicas: ${int(worker.weight * double(schema.spec.replicas))}
        selector:
          matchLabels: &labels
            worker: ${worker.name}
        template:
          metadata:
            labels: *labels
          spec:
            containers:
            - name: main
              image: ${schema.spec.image}
              args: []
              envFrom:
              - secretRef: {name: "${secret.metadata.name}"}
              resources:
                limits: {cpu: 1, memory: 64Mi}
  - id: service
    includeWhen:
    - ${schema.spec.exposed || schema.spec.tier.matches("^prod") || schema.spec.image.startsWith("web")}
    template:
      apiVersion: v1
      kind: Service
      metadata:
        name: ${schema.metadata.name}
      spec:
        ports: '${schema.spec.ports.map(p, {"port": p})}'
---
apiVersion: kro.run/v1alpha1
kind: Fleet
metadata:
  name: shop
spec:
  image: web:1
  workers:
  - name: cart
