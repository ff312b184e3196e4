apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: shop}
spec:
  schema:
    apiVersion: v1
    kind: Shop
    types:
      Port: {name: string, port: integer}
    spec:
      image: string | required=true
      scale: {replicas: integer | default=1 maximum=10, max: integer}
      seconds: integer
      page: {banner: string}
      ports: "[]Port"
    previousVersions:
      - apiVersion: v1alpha1
        deprecated: true
        deprecationWarning: Use v1.
        types:
          Port: {name: string, number: integer}
        spec:
          image: string | required=true
          size: integer | default=2
          timeout: string
          legacy: boolean | default=false
          motd: string
          ports: "[]Port"
        conversion:
          dropped: [spec.legacy]
          toHub:
            spec:
              scale: {replicas: "${schema.spec.size}"}
              seconds: ${int(schema.spec.timeout)}
              page: {banner: "${schema.spec.motd}"}
              ports: '${schema.spec.ports.map(p, {"name": dyn(p.name), "port": dyn(p.number)})}'
          fromHub:
            spec:
              size: ${schema.spec.scale.replicas}
              timeout: ${string(schema.spec.seconds)}
              motd: ${schema.spec.page.banner}
              ports: '${schema.spec.ports.map(p, {"name": dyn(p.name), "number": dyn(p.port)})}'
  resources:
    - id: settings
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: "${schema.metadata.name}"}
        data: {image: "${schema.spec.image}", replicas: "${string(schema.spec.scale.replicas)}"}
