# One document, so that a revision can share the definition's schemas through anchors.
crds:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: resourcegraphdefinitions.kro.run
    spec:
      group: kro.run
      scope: Cluster
      names:
        kind: ResourceGraphDefinition
        listKind: ResourceGraphDefinitionList
        plural: resourcegraphdefinitions
        singular: resourcegraphdefinition
        shortNames: [rgd]
      versions:
        - name: v1alpha1
          served: true
          storage: true
          subresources: {status: {}}
          additionalPrinterColumns:
            - {name: APIVERSION, type: string, jsonPath: .spec.schema.apiVersion}
            - {name: KIND, type: string, jsonPath: .spec.schema.kind}
            - {name: STATE, type: string, jsonPath: .status.state}
            - &ready {name: READY, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
            # A column shows the first field of a union that is present.
            - {name: SERVING, type: integer, jsonPath: ".status['servingRevision','lastIssuedRevision']"}
            - {name: ROLLOUT, type: string, jsonPath: '.status.conditions[?(@.type=="RolledOut")].reason'}
            - {name: TOPOLOGICALORDER, type: string, jsonPath: .status.topologicalOrder, priority: 1}
            - &age {name: AGE, type: date, jsonPath: .metadata.creationTimestamp}
          schema:
            openAPIV3Schema:
              description: A new kind, and the resources that each of its instances stands for.
              type: object
              properties:
                apiVersion: {type: string}
                kind: {type: string}
                metadata: {type: object}
                spec: &definition
                  description: The kind to serve and the graph behind it.
                  type: object
                  required: [schema]
                  properties:
                    serviceAccountName:
                      description: Children and references are read and written as this account, in the instance's namespace.
                      type: string
                      maxLength: 253
                      pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                    serviceAccountNamespace:
                      description: Where that account is, for a cluster-scoped kind.
                      type: string
                      maxLength: 63
                      pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'
                    rollout:
                      description: How instances move to a new revision. They move a batch at a time, unless this has only a strategy. Without it, all move at once.
                      type: object
                      properties:
                        # No default, which would turn the batches of `rollout: {}` off.
                        strategy:
                          description: Manual keeps each instance on the revision that it last ran. Latest moves them all.
                          type: string
                          enum: [Latest, Manual]
                        batch:
                          description: How many instances move at a time, as a count or a percentage. The default is 25%.
                          x-kubernetes-int-or-string: true
                          minimum: 1
                          maximum: 1000
                          pattern: '^(100|[1-9][0-9]?)%$'
                        progressDeadline:
                          description: How long a batch may take to be Ready, such as 30s or 1h30m. The default is 10m.
                          type: string
                          maxLength: 18
                          pattern: '^([0-9]{1,5}h)?([0-9]{1,5}m)?([0-9]{1,5}s)?$'
                          x-kubernetes-validations:
                            - {rule: "self.matches('[1-9]')", message: progressDeadline must be a second or more}
                        onFailure:
                          description: Past the deadline, Pause, the default, stops where it is. Rollback returns every moved instance.
                          type: string
                          enum: [Pause, Rollback]
                    schema:
                      description: The API that developers see.
                      type: object
                      required: [apiVersion, kind, scope]
                      # The last clause lets an edit that the controller refused be reverted.
                      x-kubernetes-validations:
                        - rule: >-
                            self.apiVersion == oldSelf.apiVersion
                            || has(self.previousVersions) && self.previousVersions.exists(v, v.apiVersion == oldSelf.apiVersion)
                            || has(oldSelf.previousVersions) && oldSelf.previousVersions.exists(v, v.apiVersion == self.apiVersion)
                          fieldPath: .apiVersion
                          message: apiVersion is immutable, unless previousVersions lists the version that it had
                      properties:
                        kind:
                          description: The new kind's name, such as WebApp. Cannot be changed.
                          type: string
                          pattern: '^[A-Z][a-zA-Z0-9]{0,62}$'
                          x-kubernetes-validations:
                            - {rule: self == oldSelf, message: kind is immutable}
                        plural:
                          description: The plural in the CRD's name and in URLs. The default is derived from the kind. Cannot be changed.
                          type: string
                          maxLength: 63
                          pattern: '^[a-z]([-a-z0-9]*[a-z0-9])?$'
                          x-kubernetes-validations:
                            - {rule: self == oldSelf, message: plural is immutable}
                        apiVersion:
                          description: A version with no group, such as v1alpha1. To move to a newer one, list this one in previousVersions.
                          <<: &version
                            type: string
                            maxLength: 63
                            pattern: '^v[0-9]+(alpha[0-9]+|beta[0-9]+)?$'
                        group:
                          description: The new kind's API group. Cannot be changed.
                          type: string
                          default: kro.run
                          x-kubernetes-validations:
                            - {rule: self == oldSelf, message: group is immutable}
                        scope:
                          description: Whether instances live in a namespace. Cannot be changed.
                          type: string
                          default: Namespaced
                          enum: [Namespaced, Cluster]
                          x-kubernetes-validations:
                            - {rule: self == oldSelf, message: scope is immutable}
                        spec:
                          description: 'An instance''s inputs, in SimpleSchema, such as `replicas: integer | default=2`.'
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        types:
                          description: Named SimpleSchema types that the inputs may use.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        status:
                          description: What an instance reports, as ${...} expressions over its resources. Their types are inferred.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        validations: &validations
                          description: CEL rules over a whole instance, which the API server enforces.
                          type: array
                          items:
                            type: object
                            required: [rule]
                            properties:
                              rule: {type: string, description: "Must be true of `self`, such as self.spec.min <= self.spec.max."}
                              message: {type: string, description: What a user is told otherwise.}
                        additionalPrinterColumns: &columns
                          description: The columns of `kubectl get` for instances.
                          type: array
                          items:
                            type: object
                            required: [jsonPath, name, type]
                            properties:
                              name: {type: string, description: The heading.}
                              type: {type: string, description: "One of integer, number, string, boolean and date."}
                              jsonPath: {type: string, description: Where in an instance the value is.}
                              format: {type: string, description: An OpenAPI format that narrows the type.}
                              description: {type: string, description: What the column shows.}
                              priority: {type: integer, format: int32, description: "Above 0, shown only with `-o wide`."}
                        previousVersions:
                          description: Older versions of the kind, which clients can go on using. Instances are stored as apiVersion.
                          type: array
                          maxItems: 8
                          x-kubernetes-list-type: map
                          x-kubernetes-list-map-keys: [apiVersion]
                          items:
                            type: object
                            required: [apiVersion]
                            properties:
                              apiVersion:
                                description: A version that is older than the schema's own.
                                <<: *version
                              served: {type: boolean, description: Whether clients can use it. The default is true.}
                              deprecated: {type: boolean, description: Whether its clients get a warning.}
                              deprecationWarning: {type: string, maxLength: 256, description: The text of that warning.}
                              spec:
                                description: Its inputs, in SimpleSchema.
                                <<: &freeForm {type: object, x-kubernetes-preserve-unknown-fields: true}
                              types:
                                description: Its own named types.
                                <<: *freeForm
                              status:
                                description: The types of its status fields, in SimpleSchema. The default is the newest version's status.
                                <<: *freeForm
                              validations: *validations
                              additionalPrinterColumns: *columns
                              conversion:
                                description: How its fields map to those of the newest version. A field of the same path and type is copied.
                                type: object
                                properties:
                                  toHub:
                                    description: Sets fields of the newest version. In its expressions, `schema` is the instance at this version.
                                    <<: &mapping
                                      type: object
                                      properties:
                                        spec: *freeForm
                                        status: *freeForm
                                  fromHub:
                                    description: Sets fields of this version. In its expressions, `schema` is the instance at the newest version.
                                    <<: *mapping
                                  dropped:
                                    description: Paths, such as spec.legacy, that have no counterpart in the newest version.
                                    type: array
                                    items: {type: string}
                        shortNames:
                          description: Abbreviations that kubectl accepts for the kind.
                          <<: &aliases
                            type: array
                            maxItems: 32
                            x-kubernetes-list-type: set
                            items: {type: string, maxLength: 63, pattern: '^[a-z]([-a-z0-9]*[a-z0-9])?$'}
                        categories:
                          description: Groups of kinds that this one joins, such as `all`.
                          <<: *aliases
                        metadata:
                          description: Labels and annotations for the generated CRD, which instances do not get, and rules for instances' names.
                          type: object
                          properties:
                            labels: &stringMap {type: object, additionalProperties: {type: string}}
                            annotations: *stringMap
                            validation:
                              description: What the API server requires of an instance's metadata.
                              type: object
                              properties:
                                name: {type: string, description: "SimpleSchema markers with no type, such as maxLength=20."}
                    resources:
                      description: What each instance creates or reads. Their references to each other decide the order.
                      type: array
                      items:
                        type: object
                        required: [id]
                        x-kubernetes-validations:
                          - rule: has(self.def) || has(self.template) != has(self.externalRef)
                            message: exactly one of template or externalRef must be provided
                        properties:
                          id:
                            description: The name by which expressions refer to this resource.
                            type: string
                          template:
                            description: The manifest to apply. Any value in it may hold ${...} expressions.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          def:
                            description: Named values, which may hold ${...} expressions and are read as id.name. Creates nothing.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          externalRef:
                            description: Objects that belong to someone else. They are read and never written.
                            type: object
                            required: [apiVersion, kind, metadata]
                            properties:
                              apiVersion: {type: string}
                              kind: {type: string}
                              optional: {type: boolean, description: "If true, a missing object leaves this resource out instead of blocking it."}
                              metadata:
                                description: Which objects to read, by either name or selector.
                                type: object
                                properties:
                                  name: {type: string, minLength: 1, description: The name of a single object.}
                                  namespace: {type: string, description: The namespace to look in.}
                                  selector:
                                    description: A label selector that picks a list of objects, or one expression that gives it. An empty selector picks all.
                                    x-kubernetes-preserve-unknown-fields: true
                          readyWhen:
                            description: Conditions on this resource that must all hold before its dependents are applied.
                            type: array
                            items: {type: string}
                          readiness:
                            description: Auto judges each object ready or failed by its own status, as well as by readyWhen.
                            type: string
                            enum: [Auto]
                          failWhen:
                            description: Conditions on this resource under which it has failed. An empty list turns the built-in failures off.
                            type: array
                            items:
                              type: object
                              required: [when]
                              properties:
                                when: {type: string, description: The resource has failed while this expression is true.}
                                message: {type: string, description: What the instance then reports. It may hold expressions.}
                          includeWhen:
                            description: Conditions that must all hold for this resource, and its dependents, to exist.
                            type: array
                            items: {type: string}
                          forEach:
                            description: Makes one object for each combination of items. An entry maps a variable's name to a list.
                            type: array
                            items: {type: object, minProperties: 1, maxProperties: 1, additionalProperties: {type: string}}
                          dependsOn:
                            description: The ids of resources that must be ready, or left out, before this one is applied.
                            type: array
                            items: {type: string}
                          adoptionPolicy:
                            description: Whether an existing object that belongs to no instance is taken over. The controller's flag gives the default.
                            type: string
                            enum: [Refuse, Adopt]
                          updatePolicy:
                            description: Apply, the default, keeps the object as rendered. CreateOnly makes it once. Recreate replaces it when an immutable field changes.
                            type: string
                            enum: [Apply, CreateOnly, Recreate]
                          deletionPolicy:
                            description: Orphan leaves the object in place when it is pruned or its instance is deleted.
                            type: string
                            enum: [Delete, Orphan]
                          prunePolicy:
                            description: Confirm holds a deletion that the instance's own editor did not ask for until it is approved. Automatic lets it go ahead.
                            type: string
                            enum: [Confirm, Automatic]
                          generate:
                            description: Keys of a Secret that are filled once from a secure random source, and then kept.
                            type: object
                            additionalProperties:
                              type: object
                              properties:
                                length:
                                  description: The number of characters, from 8 to 4096. The default is 32.
                                  type: integer
                                characters:
                                  description: The characters and ranges to draw from. The default is a-zA-Z0-9.
                                  type: string
                          deferSchemaResolution:
                            description: Lets the resource's kind be absent from the cluster. An instance that includes the resource then waits for the kind.
                            type: boolean
                          ignoreFields:
                            description: Paths, such as spec.replicas, that are set at creation and then left to others.
                            type: array
                            items: {type: string}
                status:
                  description: Whether the kind is being served, and from what graph.
                  type: object
                  properties:
                    state:
                      description: Active when the graph is valid and its kind is served; otherwise Inactive.
                      type: string
                    serviceAccountName:
                      description: The account that instances act as, from the spec or the controller's default.
                      type: string
                    lastIssuedRevision:
                      description: The highest revision number given out so far.
                      type: integer
                      format: int64
                    unrecordedRevision:
                      description: Present under the strategy Manual. The revision of instances that have yet to record theirs, or 0 once all have.
                      type: integer
                      format: int64
                    servingRevision:
                      description: The revision of instances that are neither pinned nor moved by a rollout, or 0 for none. Absent if that is lastIssuedRevision.
                      type: integer
                      format: int64
                    revisions:
                      description: How many instances run each revision. Present while there is a rollout or a pin.
                      type: array
                      items:
                        type: object
                        properties:
                          revision: {type: integer, format: int64}
                          instances: {type: integer, format: int64}
                          ready: {type: integer, format: int64}
                          pinned: {type: integer, format: int64}
                    rolloutRequest:
                      description: The last value of the annotation jackdaw.dev/rollout-request that was dealt with.
                      type: string
                    earlierRolloutRequests:
                      description: Digests of the requests before that one, so that none is carried out twice.
                      type: array
                      items: {type: string}
                    rolloutRefusal:
                      description: Why the last request was not carried out.
                      type: string
                    rollout:
                      description: Where the rollout stands. The controller goes on from here after a restart.
                      type: object
                      required: [phase, stable, target]
                      properties:
                        phase: {type: string, enum: [Progressing, Paused, RollingBack, RolledBack, Complete]}
                        stable: {type: integer, format: int64, description: The revision of instances that have not been moved.}
                        target: {type: integer, format: int64, description: The revision that instances are being moved to.}
                        previous: {type: integer, format: int64, description: "The stable revision before this one, to which an undo returns."}
                        latest: {type: integer, format: int64, description: The newest revision when the spec was last followed.}
                        generation: {type: integer, format: int64, description: The generation of the spec that was last followed.}
                        paused: {type: boolean, description: Whether someone has paused it.}
                        hashes:
                          description: The hash of the spec of each revision that is named here, by number. Numbers can start again after a restore.
                          type: object
                          additionalProperties: {type: string}
                        awaitedInstances: {type: integer, format: int64, description: "How many instances a restored rollout had, until they are all back."}
                        batchStartedAt: {type: string, format: date-time}
                        wrapped: {type: boolean, description: Whether it has reached the last name and gone back for the rest.}
                        batch:
                          description: The instances that are being moved.
                          type: array
                          items:
                            type: object
                            properties:
                              name: {type: string, description: "With the namespace and a slash before it, if it has one."}
                              wasReady: {type: boolean, description: "If not, it neither holds up the rollout nor counts as proof."}
                        failures:
                          description: The first of the instances that failed or were not Ready in time, and why.
                          type: array
                          items:
                            type: object
                            properties:
                              name: {type: string}
                              reason: {type: string}
                              childFailed: {type: boolean, description: Whether a failed child ended the batch before its deadline.}
                    topologicalOrder: &order
                      description: The resources' ids, each after those that it depends on.
                      type: array
                      items: {type: string}
                    deferredResources: &deferred
                      description: The ids of the resources with deferSchemaResolution whose kind is not installed, or does not fit the definition.
                      type: array
                      items: {type: string}
                    resources: &dependencies
                      description: The resources that depend on others, and on which.
                      type: array
                      items:
                        type: object
                        properties:
                          id: {type: string}
                          dependencies:
                            type: array
                            items: {type: object, properties: {id: {type: string}}}
                    conditions: &conditions
                      description: The outcome of each stage. Ready sums up the others.
                      type: array
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [type]
                      items:
                        type: object
                        required: [status, type]
                        properties:
                          type: {type: string, description: The stage.}
                          status: {type: string, description: "True, False or Unknown."}
                          reason: {type: string, description: "Why, in a word for programs."}
                          message: {type: string, description: "Why, for people."}
                          lastTransitionTime: {type: string, format: date-time, description: When the status last changed.}
                          observedGeneration: {type: integer, format: int64, minimum: 0, description: The generation that was judged.}

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: graphrevisions.internal.kro.run
    spec:
      group: internal.kro.run
      scope: Cluster
      names:
        kind: GraphRevision
        listKind: GraphRevisionList
        plural: graphrevisions
        singular: graphrevision
        shortNames: [gr]
      versions:
        - name: v1alpha1
          served: true
          storage: true
          subresources: {status: {}}
          selectableFields:
            - jsonPath: .spec.snapshot.name
          additionalPrinterColumns:
            - {name: RGD, type: string, jsonPath: .spec.snapshot.name, priority: 1}
            - {name: REVISION, type: integer, jsonPath: .spec.revision}
            - {name: HASH, type: string, jsonPath: '.metadata.labels.kro\.run/graph-revision-hash', priority: 1}
            - *ready
            - *age
          schema:
            openAPIV3Schema:
              description: A ResourceGraphDefinition as it once stood. The controller issues these, and runs instances from them.
              type: object
              properties:
                apiVersion: {type: string}
                kind: {type: string}
                metadata: {type: object}
                spec:
                  description: Written once, when the revision is issued.
                  type: object
                  required: [revision, snapshot]
                  x-kubernetes-validations:
                    - {rule: self == oldSelf, message: spec is immutable}
                  properties:
                    revision:
                      description: Counts from 1 for each definition.
                      type: integer
                      format: int64
                      minimum: 1
                    snapshot:
                      description: The copy of the definition.
                      type: object
                      required: [generation, name, spec]
                      properties:
                        name: {type: string, description: The definition's name.}
                        generation: {type: integer, format: int64, description: The definition's generation at the time.}
                        spec: *definition
                status:
                  description: Whether the snapshot compiles against this cluster.
                  type: object
                  properties:
                    topologicalOrder: *order
                    deferredResources: *deferred
                    resources: *dependencies
                    conditions: *conditions
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: graphs.kro.run
    spec:
      group: kro.run
      scope: Namespaced
      names:
        kind: Graph
        listKind: GraphList
        plural: graphs
        singular: graph
      versions:
        - name: v1alpha1
          served: true
          storage: true
          subresources: {status: {}}
          additionalPrinterColumns:
            - *ready
            - *age
          schema:
            openAPIV3Schema:
              description: Objects to make, read and patch, joined by expressions. It needs the feature gate GraphKind.
              type: object
              properties:
                apiVersion: {type: string}
                kind: {type: string}
                metadata: {type: object}
                spec:
                  description: The nodes, and the account that reads and writes their objects.
                  type: object
                  required: [nodes]
                  properties:
                    serviceAccountName:
                      description: A service account in the Graph's namespace. Without it, the account named default is used.
                      type: string
                      maxLength: 253
                    nodes:
                      description: In any order, since what each node reads decides when it is applied.
                      type: array
                      minItems: 1
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [id]
                      items:
                        type: object
                        required: [id]
                        x-kubernetes-validations:
                          - rule: >-
                              (has(self.template) ? 1 : 0) + (has(self.ref) ? 1 : 0) + (has(self.def) ? 1 : 0)
                              + (has(self.graph) ? 1 : 0) + (has(self.patch) ? 1 : 0) == 1
                            message: exactly one of template, ref, def, graph, patch must be set
                        properties:
                          id:
                            description: The name by which expressions read the node.
                            type: string
                            pattern: ^[A-Za-z][A-Za-z0-9]*$
                          template:
                            description: The manifest of an object that the Graph owns.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          ref:
                            description: An object, or a selection of objects, that the Graph only reads.
                            type: object
                            required: [apiVersion, kind, metadata]
                            properties:
                              apiVersion: {type: string, description: The group and version.}
                              kind: {type: string, description: The kind.}
                              metadata:
                                description: Either a name or a selector.
                                type: object
                                properties:
                                  name: {type: string, description: The name of one object.}
                                  namespace: {type: string, description: "Without it, a name is looked for in the Graph's namespace, and a selector in all."}
                                  selector: {x-kubernetes-preserve-unknown-fields: true, description: "A label selector, or an expression that gives one."}
                          def:
                            description: Named values, which create nothing.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          patch:
                            description: Fields to set on an object that someone else owns.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          graph:
                            description: A nested list of nodes, under the key nodes.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          includeWhen:
                            description: The node is left out unless all of these are true.
                            type: array
                            items: {type: string}
                          readyWhen:
                            description: The Graph is not Ready until all of these are true. They hold no other node back.
                            type: array
                            items: {type: string}
                          forEach:
                            description: Each item names a variable and gives its list. The node is repeated for every combination.
                            type: array
                            items: *stringMap
                          adoptionPolicy: {type: string, enum: [Refuse, Adopt], description: Whether a template takes an existing object that nobody owns.}
                          deletionPolicy: {type: string, enum: [Delete, Orphan], description: Whether a template's objects stay once they are not wanted.}
                          prunePolicy: {type: string, enum: [Confirm, Automatic], description: Whether pruning a template's objects needs approval.}
                          ignoreFields:
                            description: The fields of a template that are set only when its object is created.
                            type: array
                            items: {type: string}
                status:
                  description: What the Graph has written, and how far it has got.
                  type: object
                  properties:
                    conditions: *conditions
                    appliedServiceAccount:
                      description: The user that last applied the Graph, and that deletes its objects.
                      type: string
                    lastAcceptedSpec:
                      description: The newest spec that compiled, compressed. It is applied while the spec has a mistake.
                      type: string
                    managedResources:
                      description: The objects that the Graph owns, in the order in which they are applied.
                      type: array
                      maxItems: 5000
                      items:
                        type: object
                        required: [nodeID, apiVersion, kind, name]
                        properties:
                          nodeID: {type: string, description: The node that renders the object.}
                          apiVersion: {type: string, description: The object's group and version.}
                          kind: {type: string, description: The object's kind.}
                          namespace: {type: string, description: The object's namespace.}
                          name: {type: string, description: The object's name.}
                          uid: {type: string, description: Absent until the object has been applied.}
                    contributions:
                      description: The objects that the Graph has patched.
                      type: array
                      items:
                        type: object
                        required: [apiVersion, kind, name, fieldManager]
                        properties:
                          apiVersion: {type: string, description: The object's group and version.}
                          kind: {type: string, description: The object's kind.}
                          namespace: {type: string, description: The object's namespace.}
                          name: {type: string, description: The object's name.}
                          subresource: {type: string, description: Set for a patch of the status.}
                          fieldManager: {type: string, description: The manager that owns the patched fields.}
