version: 1
name: apps
guards: {group: platform.example.com, kind: NginxApp}
rules:
  - name: few-replicas
    expression: object.spec.replicas <= 3
    message: it asks for too many replicas
    reviewers: [platform]
