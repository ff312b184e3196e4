apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: tenant
spec:
  schema:
    group: platform.example.com
    apiVersion: v1alpha1
    kind: Tenant
    scope: Cluster
    spec:
      quota:
        cpu: quantity | default=4
        memory: quantity | default=8Gi
      # Each value is a WebService's whole spec, with its types and defaults.
      services: map[string]rgd.web-service | default={}
    validations:
      - rule: self.metadata.name.matches('^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$')
        message: the name must be at most 40 lower-case letters, digits and inner hyphens, starting with a letter
    status:
      namespace: ${home.metadata.name}

  resources:
    # The prefix stops a tenant from asking for a namespace such as kube-system.
    - id: home
      template:
        apiVersion: v1
        kind: Namespace
        metadata:
          name: tenant-${schema.metadata.name}
          labels:
            pod-security.kubernetes.io/enforce: restricted

    # Kubernetes enforces a quota only once it has written the quota's status.
    - id: quota
      readyWhen:
        - ${has(quota.status.used)}
      template:
        apiVersion: v1
        kind: ResourceQuota
        metadata:
          name: tenant
          namespace: ${home.metadata.name}
        spec:
          hard:
            requests.cpu: ${schema.spec.quota.cpu}
            limits.memory: ${schema.spec.quota.memory}

    - id: services
      dependsOn: [quota]
      forEach:
        - name: ${schema.spec.services.map(name, name)}
      readiness: Auto
      template:
        apiVersion: platform.example.com/v1alpha1
        kind: WebService
        metadata:
          name: ${name}
          namespace: ${home.metadata.name}
        spec: ${schema.spec.services[name]}
