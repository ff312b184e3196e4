version: 1
instance: instance.yaml
tests:
  - name: its whole life
    steps:
      - observe: &rolledOut
          deployment:
            metadata: {generation: 1}
            status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, availableReplicas: 2}
        expect:
          status: {state: ACTIVE, availableReplicas: 2}
      - edit: {spec: {ingress: {enabled: true}}}
        expect:
          status: {state: ACTIVE, url: "https://hello.default.apps.example.com"}

  - name: the Service waits until the Deployment has rolled out
    steps:
      - expect:
          objects:
            deployment: {metadata: {name: hello-nginx}, spec: {replicas: 2}}
          absent: [service]
          waiting: [deployment, service]
      - observe: *rolledOut
        expect:
          objects:
            service: {spec: {selector: {app.kubernetes.io/instance: hello}}}
          excluded: [ingress]
          status: {state: ACTIVE, availableReplicas: 2}

  - name: old pods do not make a new image ready
    steps:
      - observe: *rolledOut
      - edit: {spec: {image: "nginx:broken"}}
        observe:
          deployment:
            metadata: {generation: 2}
            status: {observedGeneration: 2, replicas: 3, updatedReplicas: 1}
        expect:
          status: {state: IN_PROGRESS, availableReplicas: 2}

  - name: the Ingress comes and goes with its switch
    steps:
      - edit: {spec: {ingress: {enabled: true}}}
        observe: *rolledOut
        expect:
          objects:
            ingress: {spec: {rules: [{host: hello.default.apps.example.com}]}}
          status: {url: "https://hello.default.apps.example.com"}
      - edit: {spec: {ingress: {enabled: false}}}
        expect:
          absent: [ingress]
          status: {url: null}

  - name: six replicas are too many
    steps:
      - edit: {spec: {replicas: 6}}
        expect:
          rejected: spec.replicas
