version: 1
instance: instance.yaml
tests:
  - name: its whole life
    steps:
      - observe: &ready
          quota: &enforced
            status: {used: {requests.cpu: "0"}}
          services:
            status: {state: ACTIVE, conditions: [{type: Ready, status: "True"}]}
        expect:
          objects:
            services: [{metadata: {name: shop, namespace: tenant-acme}, spec: {replicas: 2}}]
          status: {state: ACTIVE, namespace: tenant-acme}
      - edit:
          spec:
            quota: {memory: 16Gi}
            services:
              wiki: {image: {repository: example.com/wiki, tag: "7"}}
        observe: *ready
        expect:
          objects:
            quota: {spec: {hard: {limits.memory: 16Gi}}}
            services: [{metadata: {name: shop}}, {metadata: {name: wiki}}]
          status: {state: ACTIVE}

  - name: it waits for its quota and its services, and passes on why one has failed
    steps:
      - expect:
          absent: [services]
      - observe: {quota: *enforced}
        expect:
          waiting: [services]
      - observe:
          services:
            status:
              state: ERROR
              conditions: [{type: Ready, status: "False", message: exceeded quota}]
        expect:
          failed: {services: exceeded quota}
          status: {state: ERROR}

  - name: a service can be removed
    steps:
      - observe: *ready
      - edit: {spec: {services: {shop: null}}}
        expect:
          absent: [services]
          status: {state: ACTIVE}

  - name: a mistake in a service is refused on the Tenant
    steps:
      - edit: {spec: {services: {shop: {resources: {limits: {memory: 1GB}}}}}}
        expect:
          rejected: spec.services.shop.resources.limits.memory
