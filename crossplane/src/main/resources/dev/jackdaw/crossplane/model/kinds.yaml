# The CRDs of Crossplane's kinds, and the parts that the CRD of every XR gets. The anchors are written out on reading.
parts:
  - &text {type: string}
  - &texts {type: array, items: *text}
  - &labels {type: object, additionalProperties: *text}
  - &open {type: object, x-kubernetes-preserve-unknown-fields: true}
  - &fixed [{rule: self == oldSelf, message: Value is immutable}]
  - &named {type: object, required: [name], properties: {name: *text}}
  - &selector {type: object, required: [matchLabels], properties: {matchLabels: *labels}}
  - &policy {type: string, enum: [Automatic, Manual]}
  - &typeRef {type: object, required: [apiVersion, kind], properties: {apiVersion: *text, kind: *text}}
  - &names
    type: object
    required: [kind, plural]
    properties: {kind: *text, plural: *text, singular: *text, listKind: *text, shortNames: *texts, categories: *texts}
  - &age {name: AGE, type: date, jsonPath: .metadata.creationTimestamp}
  - &conditions
    type: array
    x-kubernetes-list-type: map
    x-kubernetes-list-map-keys: [type]
    items:
      type: object
      required: [lastTransitionTime, reason, status, type]
      properties:
        lastTransitionTime: {type: string, format: date-time}
        message: *text
        observedGeneration: {type: integer, format: int64}
        reason: *text
        status: *text
        type: *text

  - &definitionFields
    group: {type: string, x-kubernetes-validations: *fixed}
    names: {<<: *names, x-kubernetes-validations: *fixed}
    claimNames: *names
    connectionSecretKeys: *texts
    defaultCompositeDeletePolicy: *text
    defaultCompositionRef: *named
    enforcedCompositionRef: {<<: *named, x-kubernetes-validations: *fixed}
    defaultCompositionUpdatePolicy: {<<: *policy, default: Automatic}
    defaultCompositionRevisionSelector: *open
    conversion: *open
    metadata: {type: object, properties: {labels: *labels, annotations: *labels}}
    versions:
      type: array
      items:
        type: object
        required: [name, served, referenceable]
        properties:
          name: *text
          served: {type: boolean}
          referenceable: {type: boolean, description: True for the one version that is stored and composed.}
          deprecated: {type: boolean}
          deprecationWarning: {type: string, maxLength: 256}
          additionalPrinterColumns: {type: array, items: *open}
          subresources: {type: object, properties: {scale: *open}}
          schema: {type: object, properties: {openAPIV3Schema: *open}}
  - &definitionStatus
    type: object
    properties:
      conditions: *conditions
      controllers: {type: object, properties: {compositeResourceType: *typeRef, compositeResourceClaimType: *typeRef}}
  - &definitionVersion
    served: true
    subresources: {status: {}}
    additionalPrinterColumns:
      - {name: ESTABLISHED, type: string, jsonPath: ".status.conditions[?(@.type=='Established')].status"}
      - *age

  - &compositionFields
    compositeTypeRef: {<<: *typeRef, x-kubernetes-validations: *fixed}
    mode: {type: string, enum: [Pipeline], default: Pipeline}
    writeConnectionSecretsToNamespace: *text
    pipeline:
      type: array
      minItems: 1
      maxItems: 99
      x-kubernetes-list-type: map
      x-kubernetes-list-map-keys: [step]
      items:
        type: object
        required: [step, functionRef]
        properties:
          step: *text
          functionRef: *named
          input: {<<: *open, x-kubernetes-embedded-resource: true}
          credentials:
            type: array
            x-kubernetes-list-type: map
            x-kubernetes-list-map-keys: [name]
            items:
              type: object
              required: [name, source, secretRef]
              properties:
                name: *text
                source: {type: string, enum: [Secret]}
                secretRef: {type: object, required: [namespace, name], properties: {namespace: *text, name: *text}}
          requirements:
            type: object
            properties:
              requiredResources:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [requirementName]
                items:
                  type: object
                  required: [requirementName, apiVersion, kind]
                  properties: {requirementName: *text, apiVersion: *text, kind: *text, namespace: *text, name: *text, matchLabels: *labels}
                  x-kubernetes-validations: [{rule: "!has(self.name) || !has(self.matchLabels)", message: "give name or matchLabels, not both"}]
              requiredSchemas:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [requirementName]
                items:
                  type: object
                  required: [requirementName, apiVersion, kind]
                  properties: {requirementName: *text, apiVersion: *text, kind: *text}
  - &xrKind {name: XR-KIND, type: string, jsonPath: .spec.compositeTypeRef.kind}

composite:
  conditions: *conditions
  columns:
    - {name: SYNCED, type: string, jsonPath: ".status.conditions[?(@.type=='Synced')].status"}
    - {name: READY, type: string, jsonPath: ".status.conditions[?(@.type=='Ready')].status"}
    - {name: COMPOSITION, type: string, jsonPath: .spec.crossplane.compositionRef.name}
    - {name: COMPOSITIONREVISION, type: string, jsonPath: .spec.crossplane.compositionRevisionRef.name, priority: 1}
    - *age
  machinery:
    type: object
    description: How this resource is composed, and of what.
    properties:
      compositionRef: *named
      compositionSelector: *selector
      compositionRevisionRef: *named
      compositionRevisionSelector: *selector
      compositionUpdatePolicy: *policy
      resourceRefs:
        type: array
        x-kubernetes-list-type: atomic
        items: {type: object, required: [apiVersion, kind], properties: {apiVersion: *text, kind: *text, name: *text}}

crds:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: compositeresourcedefinitions.apiextensions.crossplane.io}
    spec:
      group: apiextensions.crossplane.io
      scope: Cluster
      names: {kind: CompositeResourceDefinition, plural: compositeresourcedefinitions, shortNames: [xrd, xrds], categories: [crossplane]}
      versions:
        - <<: *definitionVersion
          name: v2
          storage: false
          schema:
            openAPIV3Schema:
              type: object
              required: [spec]
              properties:
                status: *definitionStatus
                spec:
                  type: object
                  required: [group, names, versions]
                  x-kubernetes-validations:
                    - {rule: "!has(self.claimNames)", message: "claims are not supported in v2: create a namespaced XR instead"}
                    - {rule: "!has(self.connectionSecretKeys)", message: "connectionSecretKeys is not supported in v2: compose a Secret instead"}
                  properties:
                    <<: *definitionFields
                    scope: {type: string, enum: [Namespaced, Cluster], default: Namespaced, x-kubernetes-validations: *fixed}
        - <<: *definitionVersion
          name: v1
          storage: true
          deprecated: true
          schema:
            openAPIV3Schema:
              type: object
              required: [spec]
              properties:
                status: *definitionStatus
                spec:
                  type: object
                  required: [group, names, versions]
                  properties:
                    <<: *definitionFields
                    scope: {type: string, enum: [LegacyCluster, Namespaced, Cluster], default: LegacyCluster, x-kubernetes-validations: *fixed}

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: compositions.apiextensions.crossplane.io}
    spec:
      group: apiextensions.crossplane.io
      scope: Cluster
      names: {kind: Composition, plural: compositions, shortNames: [comp], categories: [crossplane]}
      versions:
        - name: v1
          served: true
          storage: true
          additionalPrinterColumns: [*xrKind, *age]
          schema:
            openAPIV3Schema:
              type: object
              required: [spec]
              properties:
                spec: {type: object, required: [compositeTypeRef, pipeline], properties: *compositionFields}

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: compositionrevisions.apiextensions.crossplane.io}
    spec:
      group: apiextensions.crossplane.io
      scope: Cluster
      names: {kind: CompositionRevision, plural: compositionrevisions, shortNames: [comprev], categories: [crossplane]}
      versions:
        - name: v1
          served: true
          storage: true
          subresources: {status: {}}
          additionalPrinterColumns: [{name: REVISION, type: string, jsonPath: .spec.revision}, *xrKind, *age]
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object, properties: {conditions: *conditions}}
                spec:
                  type: object
                  required: [compositeTypeRef, revision]
                  properties:
                    <<: *compositionFields
                    revision: {type: integer, format: int64}

  # These two are only read. They let files that declare functions apply, and let whatever runs a function say where.
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: functions.pkg.crossplane.io}
    spec:
      group: pkg.crossplane.io
      scope: Cluster
      names: {kind: Function, plural: functions, categories: [crossplane]}
      versions:
        - &package
          name: v1
          served: true
          storage: true
          subresources: {status: {}}
          schema: {openAPIV3Schema: {type: object, properties: {spec: *open, status: *open}}}
        - {<<: *package, name: v1beta1, storage: false}

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: functionrevisions.pkg.crossplane.io}
    spec:
      group: pkg.crossplane.io
      scope: Cluster
      names: {kind: FunctionRevision, plural: functionrevisions, categories: [crossplane]}
      versions: [*package]
