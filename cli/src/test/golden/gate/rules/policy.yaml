version: 1
name: apps
guards: {group: kro.run, kind: App}
variables:
  - name: total
    expression: instances.map(one, one.spec.gpus).sum()
rules:
  - name: team-total
    expression: variables.total <= 8
    messageExpression: string(variables.total) + " GPUs in the namespace, where 8 are allowed"
    reviewers: [capacity]
  - name: gentle-growth
    expression: oldObject == null || object.spec.gpus <= 2 * oldObject.spec.gpus
    message: it more than doubles
    reviewers: [capacity]
  - name: no-gold
    expression: children.settings.data.tier != "gold"
    message: gold is reserved
    reviewers: [platform]
  - name: same-tier
    expression: oldObject == null || !("spec.tier" in changes)
    messageExpression: oldChildren.settings.data.tier + " becomes " + object.spec.tier
    reviewers: [platform]
