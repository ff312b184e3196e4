# The shapes of the gate's files. docs/guides/gate-models.md explains the files of calibration.
parts:
  - &version {type: integer, enum: [1]}
  - &text {type: string, minLength: 1}
  - &texts {type: array, minItems: 1, items: *text}
  - &name {type: string, pattern: "^[a-z]([-a-z0-9]{0,48}[a-z0-9])?$"}
  - &any {x-kubernetes-preserve-unknown-fields: true}
  - &map {type: object, x-kubernetes-preserve-unknown-fields: true}
  - &probability {type: number, minimum: 0, maximum: 1}
  - &reviewers {<<: *texts, description: Who is asked to look at a finding.}
  - &check
    expression: {<<: *text, description: A CEL expression that must be true.}
    message: {<<: *text, description: What the author is told otherwise.}
    messageExpression: {<<: *text, description: A CEL expression that gives that message.}
  - &change {instance: *map, previous: *map, context: *map}

policy:
  description: The rules by which `jackdaw gate` decides whether a change may merge.
  type: object
  required: [version, name, guards]
  properties:
    version: {<<: *version, description: The version of this file format.}
    name: {<<: *name, description: "The policy's name, which the exported admission policy also uses."}
    guards:
      description: The one kind that the rules and questions apply to.
      type: object
      required: [group, kind]
      properties:
        group: {<<: *text, description: "The kind's API group, such as kro.run."}
        kind: {<<: *text, description: The kind's name.}
    context: {<<: *map, description: "The fields of the context file, in SimpleSchema. Expressions read them under `context`."}
    variables:
      description: Named values, which later expressions read under `variables`.
      type: array
      maxItems: 100
      items:
        type: object
        required: [name, expression]
        properties:
          name: {type: string, pattern: "^[a-zA-Z]\\w*$", description: The variable's name.}
          expression: {<<: *text, description: "Its value, in CEL."}
    rules:
      description: Conditions that every instance must meet. A broken rule blocks the change.
      type: array
      maxItems: 200
      items:
        type: object
        required: [name, expression, reviewers]
        properties:
          <<: *check
          name: {<<: *name, description: The rule's name.}
          reviewers: *reviewers
          cluster:
            description: The rule to export instead, if this one reads what the API server does not have.
            type: object
            required: [expression]
            properties: *check
    namespaces:
      description: Keeps a change inside some namespaces. Without it, all are allowed.
      type: object
      required: [expression, reviewers]
      properties:
        expression: {<<: *text, description: "The list of allowed namespaces, in CEL. It can read only `context`."}
        clusterScoped: {type: boolean, description: Whether cluster-scoped manifests are allowed. The default is false.}
        reviewers: *reviewers
    deletions:
      description: What happens to a change that may delete data.
      type: object
      properties:
        verdict: {type: string, enum: [allow, review, block], description: The default is review.}
        reviewers: {<<: *texts, description: Who must approve. The default is every reviewer that the policy names.}
    model:
      description: The language model that answers the questions.
      type: object
      required: [api, name]
      properties:
        api: {type: string, enum: [systemone, openai], description: The API that the model's server has.}
        name: {<<: *text, description: "The model's name. For systemone, it must be an exact version."}
        timeoutSeconds: {type: number, minimum: 0.1, maximum: 600, description: How long one attempt may take.}
        concurrency: {type: integer, minimum: 1, maximum: 200, description: How many requests may be open at once.}
        requestsPerSecond: {type: number, minimum: 0.1, description: The server's rate limit. The default is 20.}
    questions:
      description: What the model is asked about each instance, if no rule has blocked the change.
      type: array
      maxItems: 64
      items:
        type: object
        required: [name, type, instructions, flag, message, reviewers]
        properties:
          name: {<<: *name, description: The question's name.}
          type: {type: string, enum: [choice, score, noul], description: "The answer is an option for choice, a level for score, and yes or no for noul."}
          instructions: {<<: *text, description: The wording of the question.}
          criteria: {<<: *any, description: "A map of options for choice, a list of levels for score, or descriptions of true and false for noul."}
          appliesWhen: {<<: *text, description: "A CEL expression. If it is false, the answer does not count."}
          flag: {type: array, minItems: 1, items: *any, description: The options or levels that count against the change. Their probabilities add up to the risk.}
          review: {<<: *probability, description: The risk at which the change needs review.}
          block: {<<: *probability, description: The risk at which the change is blocked.}
          message: {<<: *text, description: The text of the finding.}
          reviewers: *reviewers
    cluster:
      description: What `jackdaw gate export` prints besides the rules.
      type: object
      properties:
        parameters: {type: object, additionalProperties: *text, description: "String expressions over `context`, by name. Exported rules read them from `params`."}
        gpus:
          description: A ResourceQuota on GPUs for each namespace.
          type: object
          required: [ceiling, deviceClasses]
          properties:
            ceiling: {<<: *text, description: "The quota, as an expression over `context`."}
            deviceClasses: {<<: *texts, description: The device classes that the quota limits.}
            resources: {<<: *texts, description: The extended resources that the quota limits.}

changes:
  type: object
  required: [version, labelledBy, changes]
  properties:
    version: *version
    labelledBy: *text
    base: {type: object, properties: *change}
    changes:
      type: array
      minItems: 1
      maxItems: 10000
      items:
        type: object
        required: [name, labels]
        properties:
          <<: *change
          name: *text
          labels: {type: object, minProperties: 1, additionalProperties: {type: boolean}}

calibration:
  type: object
  required: [version, model, questions]
  properties:
    version: *version
    model: *text
    labelledBy: *text
    questions:
      type: object
      additionalProperties:
        type: object
        required: [wording, review]
        properties: {wording: *text, review: *probability, block: *probability, doubts: *texts}
