apiVersion: kro.run/v1alpha1
kind: Graph
metadata: {name: site}
spec:
  nodes:
    - id: teams
      ref: {apiVersion: v1, kind: Namespace, metadata: {selector: {matchLabels: {tier: team}}}}
    - id: disks
      forEach: [{team: "${teams}"}]
      template: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: "${team.metadata.name}"}}
    # Fixed names and selectors are no mistake here, since a Graph has no instances.
    - id: app
      graph:
        nodes:
          - id: web
            template:
              apiVersion: apps/v1
              kind: Deployment
              metadata: {name: web}
              spec:
                selector: {matchLabels: {app: web}}
                template:
                  metadata: {labels: {app: web}}
                  spec: {containers: [{name: web, image: nginx}]}
          - id: service
            template: {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: wbe}, ports: [{port: 80}]}}
