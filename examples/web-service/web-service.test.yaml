version: 1
instance: instance.yaml
tests:
  - name: its whole life
    steps:
      - expect:
          objects:
            config: {data: {LOG_LEVEL: info}}
            migration: {metadata: {name: shop-migrate-6b86b273ff}}
          absent: [deployment]
      - observe: &running
          migration: &complete
            status: {conditions: [{type: Complete, status: "True"}]}
          deployment:
            status: {replicas: 3, updatedReplicas: 3, readyReplicas: 3, availableReplicas: 3}
        expect:
          status: {state: ACTIVE, availableReplicas: 3}
      - edit: {spec: {ingress: {enabled: true}, disruptionBudget: {enabled: true}}}
        expect:
          objects:
            budget: {spec: {maxUnavailable: 1}}
          status: {state: ACTIVE, url: "https://shop.default.apps.example.com"}

  - name: a new tag waits for its migration, and going back runs none
    steps:
      - observe: *running
      - edit: {spec: {image: {tag: "2"}}}
        expect:
          waiting: [migration, deployment]
      - observe: {migration: *complete}
        expect:
          objects:
            deployment: {spec: {template: {spec: {containers: [{image: "example.com/shop:2"}]}}}}
      - edit: {spec: {image: {tag: "1"}}}
        expect:
          absent: [migration]
          objects:
            deployment: {spec: {template: {spec: {containers: [{image: "example.com/shop:1"}]}}}}
          status: {state: ACTIVE}

  - name: a failed migration holds the Deployment back
    steps:
      - observe:
          migration:
            status: {conditions: [{type: Failed, status: "True", reason: BackoffLimitExceeded}]}
        expect:
          failed: {migration: BackoffLimitExceeded}
          absent: [deployment]
          status: {state: ERROR}

  - name: a change of the environment replaces the pods
    steps:
      - observe: *running
        expect:
          objects:
            deployment:
              spec: {template: {metadata: {annotations: {checksum/env: znBWecadjg6MIGzx5eJmy2NBtZUNFbFyxPWt+MaDUTY=}}}}
      - edit: {spec: {env: {LOG_LEVEL: debug}}}
        expect:
          objects:
            deployment:
              spec: {template: {metadata: {annotations: {checksum/env: KCibx4in9X8rDszGxyxCExH9ou8+ubep5yuaYvc+7t4=}}}}

  - name: it needs only an image
    steps:
      - edit: {spec: {env: null, migration: null, replicas: null}}
        expect:
          excluded: [migration, autoscaler, budget, ingress, monitor]
          objects:
            deployment:
              spec:
                replicas: 2
                template:
                  spec:
                    containers:
                      - readinessProbe: {httpGet: {path: /}}
                        livenessProbe: {$is: absent}
                        resources: {limits: {memory: 256Mi}}

  - name: the team's own Secrets follow the generated password
    steps:
      - edit: {spec: {migration: null, envFrom: [{secretRef: {name: payments}}]}}
        expect:
          objects:
            deployment:
              spec:
                template:
                  spec:
                    containers:
                      - envFrom:
                          - configMapRef: {name: shop-env}
                          - secretRef: {name: shop-login}
                          - secretRef: {name: payments}

  - name: the autoscaler owns the count, and does not wait for the pods
    steps:
      - edit: {spec: {migration: null, autoscaling: {enabled: true, maxReplicas: 20}}}
        expect:
          waiting: [deployment]
          objects:
            deployment: {spec: {replicas: {$is: absent}}}
            autoscaler: {spec: {minReplicas: 2, maxReplicas: 20}}

  # This test needs the ServiceMonitor's CRD, from --crds.
  - name: Prometheus scrapes the Service
    steps:
      - edit: {spec: {monitoring: {enabled: true}}}
        expect:
          objects:
            service: {metadata: {labels: {app.kubernetes.io/instance: shop}}}
            monitor: {spec: {selector: {matchLabels: {app.kubernetes.io/instance: shop}}}}

  - name: mistakes are refused before anything changes
    steps:
      - edit: {spec: {resources: {limits: {memory: 1GB}}}}
        expect:
          rejected: spec.resources.limits.memory
      - edit: {spec: {image: null}}
        expect:
          rejected: lacks the required field `image`
      - edit: {spec: {autoscaling: {minReplicas: 11}}}
        expect:
          rejected: must not exceed maxReplicas
      - edit: {metadata: {name: shop.eu}}
        expect:
          rejected: the name must be
