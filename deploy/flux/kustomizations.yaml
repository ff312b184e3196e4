# The chart, then roles, definitions and instances, each once the one before is healthy.
# The folders are laid out as in ../argocd/platform. See docs/guides/gitops.md.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: jackdaw
  namespace: flux-system
spec:
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./jackdaw # Holds release.yaml.
  interval: 10m
  retryInterval: 30s
  timeout: 5m
  prune: true
  deletionPolicy: WaitForTermination
  wait: true
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: jackdaw-roles
  namespace: flux-system
spec:
  dependsOn: [{name: jackdaw}]
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./platform/roles
  interval: 10m
  retryInterval: 30s
  timeout: 5m
  # Flux would delete a role before the instances that need it to go. `prune: false` alone does
  # not stop that when this Kustomization is itself deleted.
  prune: false
  deletionPolicy: Orphan
  wait: true
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: jackdaw-definitions
  namespace: flux-system
spec:
  dependsOn: [{name: jackdaw-roles}]
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./platform/definitions
  interval: 10m
  retryInterval: 30s
  timeout: 30m # Longer than a whole rollout.
  prune: true
  deletionPolicy: WaitForTermination
  wait: true
  healthCheckExprs:
    - apiVersion: kro.run/v1alpha1
      kind: ResourceGraphDefinition
      inProgress: >-
        has(metadata.deletionTimestamp) || !has(status.conditions) ||
        !status.conditions.exists(c, c.type == 'Ready' && c.status != 'Unknown' &&
          c.?observedGeneration.orValue(0) == metadata.generation)
      failed: >-
        status.conditions.exists(c, c.type in ['Ready', 'RolledOut'] && c.status == 'False' &&
          c.?reason.orValue('') != 'Paused' && c.?observedGeneration.orValue(0) == metadata.generation)
      # To wait for a rollout that someone has paused would keep out the commit that mends it.
      current: >-
        status.conditions.all(c, !(c.type in ['Ready', 'RolledOut']) ||
          (c.?observedGeneration.orValue(0) == metadata.generation && (c.status == 'True' ||
            (c.?reason.orValue('') == 'Paused' && status.?rollout.?paused.orValue(false)))))
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: jackdaw-instances
  namespace: flux-system
spec:
  dependsOn: [{name: jackdaw-definitions}]
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./platform/instances
  interval: 10m
  retryInterval: 30s
  timeout: 10m
  prune: true
  deletionPolicy: WaitForTermination
  wait: true
  healthCheckExprs:
    - apiVersion: kro.run/v1alpha1
      kind: Graph
      inProgress: >-
        has(metadata.deletionTimestamp) || !has(status.conditions) ||
        !status.conditions.exists(c, c.type == 'Ready' &&
          c.?observedGeneration.orValue(0) == metadata.generation)
      failed: >-
        status.conditions.exists(c, c.type == 'Ready' &&
          c.?reason.orValue('') in ['InvalidGraph', 'ApplyFailed', 'PruneFailed', 'ReleaseFailed'])
      current: status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')
    # With no `kind`, this is for the rest of the group. Repeat it for instances in other groups.
    - apiVersion: kro.run/v1alpha1
      inProgress: >-
        has(metadata.deletionTimestamp) || !has(status.state) ||
        (size(status.?conditions.orValue([])) > 0 &&
          !status.conditions.exists(c, c.?observedGeneration.orValue(0) == metadata.generation)) ||
        (metadata.?annotations[?'jackdaw.dev/revision'].hasValue() &&
          metadata.annotations['jackdaw.dev/revision'] !=
          metadata.annotations[?'jackdaw.dev/reported-revision'].orValue(''))
      failed: status.state == 'ERROR'
      current: >-
        status.state == 'ACTIVE' && status.?conditions.orValue([]).all(c, c.type != 'Ready' ||
          (c.status == 'True' && c.?observedGeneration.orValue(0) == metadata.generation))
