version: 1
name: apps
guards: {group: kro.run, kind: App}
context:
  limit: integr
variables:
  - {name: limit, expression: context.limit}
rules:
  - {name: typo, expression: object.spec.gpu < 8, message: too many, reviewers: [a]}
  - {name: child, expression: children.settings.dta.size() > 0, message: empty, reviewers: [a]}
  - {name: typo, expression: object.spec.gpus, reviewers: [a]}
  - name: budget
    expression: object.spec.gpus < variables.limit
    message: too many
    reviewers: [a]
    cluster: {expression: object.spec.gpus < context.limit}
questions:
  - {name: levels, type: score, instructions: How bad, criteria: {"0": low, "1": high}, flag: [0], message: bad, reviewers: [a]}
  - {name: size, type: choice, instructions: Which, criteria: {right: null, over: null}, flag: [under], review: 0.9, block: 0.5, message: bad, reviewers: [a]}
