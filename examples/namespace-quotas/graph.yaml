apiVersion: kro.run/v1alpha1
kind: Graph
metadata:
  name: quotas
  namespace: platform
spec:
  serviceAccountName: quota-writer
  nodes:
    - id: pods
      def:
        small: "20"
        large: "100"
    - id: teams
      ref:
        apiVersion: v1
        kind: Namespace
        metadata:
          selector:
            matchExpressions:
              - {key: example.com/quota, operator: In, values: [small, large]}
    - id: quotas
      forEach:
        # A namespace that is being deleted accepts no new object.
        - team: ${teams.filter(t, !has(t.metadata.deletionTimestamp))}
      template:
        apiVersion: v1
        kind: ResourceQuota
        metadata:
          name: team
          namespace: ${team.metadata.name}
        spec:
          hard:
            pods: "${team.metadata.labels['example.com/quota'] == 'large' ? pods.large : pods.small}"
