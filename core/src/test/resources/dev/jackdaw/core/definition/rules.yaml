# One small definition for each rule. RulesTest holds our compiler to what each case expects, and
# the e2e module puts the same cases to kro.
#
#   errors     every error that we report: its code, its path below `spec`, and words from it
#   phrase     words from kro's message, which show that kro refuses the case for the same reason
#   kroRefuses the faults for which kro refuses what we accept
#   order      the resources in order, each with its wave
#   kroOrders  the order that kro gives, where a fault makes it another
#   status     the schemas of some status fields

shorthands:
  - &app
    apiVersion: v1
    kind: App
    spec:
      name: string
      size: integer
      flag: boolean
      names: "[]string"
      labels: map[string]string
      values: object
  - &cm {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}
  - &svc {apiVersion: v1, kind: Service, metadata: {name: a}}
  - &pod {apiVersion: v1, kind: Pod, metadata: {name: a}}
  - &gadget {apiVersion: example.com/v1, kind: Gadget, metadata: {name: a}}
  - &crd {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition}
  - &a {id: a, template: *cm}
  - &many {id: many, forEach: [{x: "${schema.spec.names}"}], template: {<<: *cm, metadata: {name: "${x}"}}}
  - &found {id: found, externalRef: {<<: *cm, metadata: {selector: {}}}}

crds:
  - <<: *crd
    metadata: {name: gadgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {kind: Gadget, plural: gadgets}
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  properties:
                    ratio: {type: number}
                    anyKeys: {type: object, additionalProperties: true}
                    notRoot: {type: string, anyOf: [{not: {enum: [root]}}]}
                    choice:
                      type: object
                      properties: {a: {type: string}, b: {type: string}}
                      oneOf: [{required: [a]}, {required: [b]}]
                    open:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties: {count: {type: integer}}
                    anything: {x-kubernetes-preserve-unknown-fields: true}
                    closed: {type: object}

cases:
  # The shape of a definition.
  no resources:
    spec: {schema: {apiVersion: v1, kind: App}}
    order: []
  null fields count as absent:
    spec: {schema: {<<: *app, spec: null, status: null, group: null}, resources: [{<<: *a, readyWhen: null, forEach: []}]}
    order: [a 1]
  names, columns and metadata reach the CRD:
    spec:
      schema:
        <<: *app
        shortNames: [ap]
        categories: [all]
        metadata: {labels: {tier: web}, annotations: {note: hello}}
        additionalPrinterColumns: [{name: Size, type: integer, jsonPath: .spec.size, priority: 1}]
  no schema:
    spec: {resources: [{id: a, template: {<<: *cm, data: {k: "${schema.spec.name}"}}}]}
    errors: ["missing-field  `schema` is required"]
  a misspelt key is one mistake:
    spec: {schema: *app, resources: [{id: a, tempalte: *cm}, {id: b, template: {<<: *cm, data: "${a.data}"}}]}
    errors: ["unknown-field resources[0].tempalte did you mean `template`?"]
  a misspelt spec is one mistake:
    spec: {schema: {apiVersion: v1, kind: App, Spec: {b: boolean}}, resources: [{<<: *a, includeWhen: ["${schema.spec.b}"]}]}
    errors: ["unknown-field schema.Spec did you mean `spec`?"]
  values of the wrong type:
    spec: {schema: *app, resources: [{<<: *a, readyWhen: "${true}", includeWhen: [true]}, text]}
    errors:
      - "type-mismatch resources[0].readyWhen expected array, got string"
      - "type-mismatch resources[0].includeWhen[0] expected string, got boolean"
      - "type-mismatch resources[1] expected object"
  version, scope and aliases:
    spec: {schema: {<<: *app, apiVersion: example.com/v1, scope: cluster, shortNames: [a, a], categories: [All]}}
    errors:
      - "invalid-value schema.apiVersion the group goes in `group`"
      - "invalid-value schema.scope did you mean `Cluster`?"
      - "invalid-name schema.shortNames[1] listed twice"
      - "invalid-name schema.categories[0] lower-case"
  neither template nor reference:
    spec: {schema: *app, resources: [{id: a}]}
    phrase: exactly one of template or externalRef must be provided
    errors: ["missing-field resources[0] set either template or externalRef"]
  both template and reference:
    spec: {schema: *app, resources: [{<<: *a, externalRef: *cm}]}
    phrase: exactly one of template or externalRef must be provided
    errors: ["invalid-resource resources[0].externalRef externalRef cannot be combined with template"]
  a reference has a name or a selector:
    spec:
      schema: *app
      resources:
        - {id: a, externalRef: {<<: *cm, metadata: {name: a, selector: {}}}}
        - {id: b, externalRef: {<<: *cm, metadata: {name: ""}}}
    errors:
      - "invalid-resource resources[0].externalRef.metadata.selector exactly one of name or selector must be provided"
      - "invalid-value resources[1].externalRef.metadata.name must not be empty"
  two iterators in one item:
    spec: {schema: *app, resources: [{<<: *many, forEach: [{x: "${['a']}", z: "${['b']}"}], template: {<<: *cm, metadata: {name: "${x}${z}"}}}]}
    errors: ["invalid-value resources[0].forEach[0] exactly one entry"]

  # SimpleSchema.
  every marker:
    spec:
      schema:
        <<: *app
        types:
          Port: {name: "string | required=true", number: "integer | default=80 minimum=1 maximum=65535"}
          Tls: {port: "integer | default=443"}
          Word: 'string | pattern="^\w+$" minLength=1 maxLength=9 required=true'
        spec:
          ports: "[]Port | listType=map listMapKey=name minItems=0 maxItems=3"
          tags: '[]Word | uniqueItems=true default=["a", "b"]'
          word: 'Word | required=false description="a | b" immutable=true validation="self != \"x\""'
          tier: 'string | enum="b, a" default=a description=""'
          level: integer | enum=2,1 required=t
          ratio: float | default=1.0 minimum=.5 maximum=1e3
          text: string | default="a\nb"
          blank: string | default= required=false
          spaced: " map[string] [] Tls |default ={}"
          tls: Tls
          empty: {}
  a repeated required marker:
    spec: {schema: {<<: *app, spec: {a: string | required=true required=false, b: string | required=false required=true}}}
  null and empty defaults:
    spec: {schema: {<<: *app, spec: {a: {b: object | default=null}, c: {d: '[]string | default=""'}}}}
  a default that is no JSON string:
    spec: {schema: {<<: *app, spec: {a: 'string | default="say \"hi\""'}}}
    kroRefuses: [D1]
  a default that is no JSON:
    spec: {schema: {<<: *app, spec: {a: boolean | default=True}}}
    errors: ["invalid-marker schema.spec.a `default` of `a`"]
  space after the last marker:
    spec: {schema: {<<: *app, spec: {a: "string | required=true "}}}
    kroRefuses: [D2]
  a required field of a required alias:
    spec: {schema: {<<: *app, types: {Name: string | required=true}, spec: {a: Name | required=true}}}
  an unknown type is not held against its users:
    spec:
      schema: {<<: *app, spec: {enabled: bool}}
      resources: [{<<: *a, includeWhen: ["${schema.spec.enabled}"]}]
    errors: ["unknown-type schema.spec.enabled did you mean `boolean`?"]

  # Names.
  a kind in lower case:
    spec: {schema: {<<: *app, kind: app}}
    errors: ["invalid-name schema.kind `app` cannot be the name of a kind"]
  a kind that is an acronym:
    spec: {schema: {<<: *app, kind: DNS}}
    kroRefuses: [D9]
  a reserved id:
    spec: {schema: {<<: *app, status: {a: "${instance.data}"}}, resources: [{id: instance, template: *cm}]}
    phrase: naming convention violation
    errors: ["invalid-name resources[0].id reserved word"]
  an id with a hyphen:
    spec: {schema: {<<: *app, status: {a: "${my-map.data}"}}, resources: [{id: my-map, template: *cm}]}
    phrase: naming convention violation
    errors: ["invalid-name resources[0].id did you mean `myMap`?"]
  a refused id hides no other mistake:
    spec: {schema: {<<: *app, status: {a: "${my_map.data.k + other}"}}, resources: [{id: my_map, template: *cm}]}
    errors: ["invalid-name resources[0].id", "unknown-identifier schema.status.a `other`"]
  a repeated id:
    spec: {schema: *app, resources: [*a, {id: a, template: {<<: *cm, data: "${a.data}"}}]}
    phrase: naming convention violation
    errors: ["invalid-name resources[1].id already has the id"]
  too many dimensions:
    spec:
      schema: *app
      resources:
        - id: many
          forEach: [{a: &one "${['']}"}, {b: *one}, {c: *one}, {d: *one}, {e: *one}, {f: *one}, {g: *one}, {h: *one}, {i: *one}, {j: *one}, {k: *one}]
          template: {<<: *cm, metadata: {name: "${a+b+c+d+e+f+g+h+i+j+k}"}}
    phrase: forEach cannot have more than 10 dimensions
    errors: ["limit-exceeded resources[0].forEach at most 10 lists"]
  an iterator in upper case:
    spec: {schema: *app, resources: [{<<: *many, forEach: [{X: *one}], template: {<<: *cm, metadata: {name: "${X}"}}}]}
    phrase: forEach iterator name
    errors: ["invalid-name resources[0].forEach[0].X the forEach variable"]
  a reserved iterator:
    spec: {schema: *app, resources: [{<<: *many, forEach: [{item: *one}], template: {<<: *cm, metadata: {name: "${item}"}}}]}
    phrase: reserved keyword
    errors: ["invalid-name resources[0].forEach[0].item reserved word"]
  an iterator named as a resource:
    spec: {schema: *app, resources: [*many, {id: x, template: *cm}]}
    phrase: conflicts with resource ID
    errors: ["invalid-name resources[0].forEach[0].x same name as a resource"]
  a repeated iterator:
    spec: {schema: *app, resources: [{<<: *many, forEach: [{x: *one}, {x: *one}]}]}
    phrase: duplicate forEach iterator name
    errors: ["invalid-name resources[0].forEach[1].x already has a variable"]
  two resources may share an iterator:
    spec: {schema: *app, resources: [*many, {<<: *many, id: more}]}

  # Manifests.
  a reference with forEach:
    spec: {schema: *app, resources: [{id: a, forEach: [{x: *one}], externalRef: *cm}]}
    phrase: cannot use externalRef with forEach
    errors: ["invalid-resource resources[0].forEach cannot have a `forEach`"]
  no apiVersion:
    spec: {schema: *app, resources: [{id: a, template: {kind: ConfigMap, metadata: {}}}]}
    phrase: apiVersion field not found
    errors: ["missing-field resources[0].template has no `apiVersion`"]
  a kind that is a number:
    spec: {schema: *app, resources: [{id: a, template: {<<: *cm, kind: 1}}]}
    phrase: kind field is not a string
    errors: ["type-mismatch resources[0].template.kind must be a string"]
  computed metadata:
    spec: {schema: *app, resources: [{id: a, template: {<<: *cm, metadata: "${schema.metadata}"}}]}
    phrase: metadata field is not a map
    errors: ["type-mismatch resources[0].template.metadata must be a map"]
  two slashes:
    spec: {schema: *app, resources: [{id: a, template: {<<: *cm, apiVersion: a/b/v1}}]}
    phrase: invalid apiVersion format
    errors: ["invalid-resource resources[0].template.apiVersion only one `/`"]
  kinds that cannot be:
    spec: {schema: *app, resources: [{id: a, template: {<<: *cm, kind: Config_Map}}, {id: b, template: {<<: *cm, kind: "${schema.spec.name}"}}]}
    errors: ["invalid-name resources[0].template.kind", "misplaced-expression resources[1].template.kind must be plain text"]
  an unknown kind is not held against its users:
    spec:
      schema: {<<: *app, status: {host: "${a.status.host}"}}
      resources:
        - {id: a, template: {<<: *cm, kind: ConfigMpa}, readyWhen: ["${a.status.ready}"]}
        - {<<: *many, forEach: [{x: "${a.status.names}"}], includeWhen: ["${a.status.ready}"]}
    phrase: schema not found
    errors: ["schema-not-found resources[0].template.kind did you mean `ConfigMap`?"]
  a version that is not served:
    spec: {schema: *app, resources: [{id: a, template: {<<: *cm, apiVersion: extensions/v1beta1, kind: Ingress}}]}
    errors: ["schema-not-found resources[0].template.apiVersion served as `networking.k8s.io/v1`"]
  a namespace on a cluster-scoped kind:
    spec: {schema: *app, resources: [{id: a, template: {<<: *cm, kind: Namespace, metadata: {name: a, namespace: ""}}}]}
    phrase: cluster-scoped and must not set metadata.namespace
    errors: ["invalid-resource resources[0].template.metadata.namespace have no namespace"]
  an empty namespace of a reference is absent:
    spec: {schema: *app, resources: [{id: a, externalRef: {<<: *cm, kind: Namespace, metadata: {name: a, namespace: ""}}}]}
  no namespace under cluster scope:
    spec: {schema: {<<: *app, scope: Cluster}, resources: [*a, *found]}
    phrase: namespaced and must set metadata.namespace when the instance CRD is cluster-scoped
    errors: ["missing-field resources[0].template.metadata need metadata.namespace"]
  a cluster-scoped instance has no namespace:
    spec: {schema: {<<: *app, scope: Cluster, status: {a: "${schema.metadata.namespace}"}}}
    phrase: undefined field 'namespace'
    errors: ["unknown-field schema.status.a undefined field 'namespace'"]
  reserved prefixes:
    spec: {schema: *app, resources: [{id: a, template: {<<: *cm, metadata: {labels: {kro.run/a: b}, annotations: {internal.kro.run/a: b}}}}]}
    phrase: reserved for internal use
    errors:
      - 'invalid-resource resources[0].template.metadata.labels["kro.run/a"] "kro.run/"'
      - 'invalid-resource resources[0].template.metadata.annotations["internal.kro.run/a"] "internal.kro.run/"'
  an expression in a CRD's spec:
    spec: {schema: *app, resources: [{id: a, template: {<<: *crd, metadata: {name: "${schema.spec.name}"}, spec: {group: "${schema.spec.name}", odd: 1}}}]}
    phrase: CEL expressions in CRDs are only supported for metadata fields
    errors: ["misplaced-expression resources[0].template.spec.group only `metadata` may"]
  an undeclared field:
    spec: {schema: *app, resources: [{id: a, template: {<<: *svc, spec: {prots: [{port: 80}]}}}]}
    phrase: schema not found for field
    errors: ["unknown-field resources[0].template.spec.prots did you mean `ports`?"]
  an undeclared field that is null:
    spec: {schema: *app, resources: [{id: a, template: {<<: *svc, spec: {odd: null}}}]}
    errors: ["unknown-field resources[0].template.spec.odd"]
  an object with no declared fields:
    spec: {schema: *app, resources: [{id: a, template: {<<: *gadget, spec: {closed: {a: b}}}}]}
    errors: ["unknown-field resources[0].template.spec.closed.a"]
  text for a list:
    spec: {schema: *app, resources: [{id: a, template: {<<: *svc, spec: {ports: "{{ .ports }}"}}}]}
    phrase: expected array type for path spec.ports, got string
    errors: ["type-mismatch resources[0].template.spec.ports not `{{ }}`"]
  literals of the wrong type:
    spec: {schema: *app, resources: [{id: a, template: {<<: *svc, spec: {selector: {a: 1}, type: {a: b}, ports: [{port: 1.5}, {port: "${schema.spec.size}\n"}]}}}]}
    errors:
      - "type-mismatch resources[0].template.spec.selector.a in quotes"
      - "type-mismatch resources[0].template.spec.type spec.type must be of type string, not object"
      - "type-mismatch resources[0].template.spec.ports[0].port integer, not number"
      - "type-mismatch resources[0].template.spec.ports[1].port `|-`"
  literals that fit:
    spec:
      schema: *app
      resources:
        - {id: a, template: {<<: *svc, metadata: {}, spec: {type: null, ports: [{port: 1.0, targetPort: http}, {targetPort: 80}, null]}}}
        - {id: b, template: {<<: *pod, spec: {overhead: {cpu: 0.5, memory: 1Gi, pods: 1}}}}
        - {id: c, template: {<<: *gadget, spec: {ratio: 1, choice: {a: b}, open: {count: text, more: [1]}, anything: [{a: 1}]}}}
  an expression for a declared field of an open object:
    spec: {schema: *app, resources: [{id: a, template: {<<: *gadget, spec: {open: {count: "${schema.spec.name}"}}}}]}
    phrase: type mismatch
    errors: ["type-mismatch resources[0].template.spec.open.count does not fit"]
  any key where additionalProperties is true:
    spec: {schema: *app, resources: [{id: a, template: {<<: *gadget, spec: {anyKeys: {a: b}}}}]}
    kroRefuses: [D10]
  a scalar with a not branch:
    spec: {schema: *app, resources: [{id: a, template: {<<: *gadget, spec: {notRoot: me}}}]}
    kroRefuses: [D10]

  # Expressions.
  only standalone expressions:
    spec:
      schema: {<<: *app, status: {conditions: [Ready]}}
      resources: [{<<: *many, forEach: [{x: "${['a']} "}], includeWhen: ["${schema.spec.size} > 1"], readyWhen: ["{{ ready }}"]}]
    phrase: only standalone expressions are allowed
    errors:
      - "misplaced-expression resources[0].forEach[0].x `|-`"
      - "misplaced-expression resources[0].includeWhen[0] inside one `${ }`"
      - "misplaced-expression resources[0].readyWhen[0] not `{{ }}`"
      - "misplaced-expression schema.status.conditions[0]"
  expressions that do not parse:
    spec: {schema: *app, resources: [{id: a, template: {<<: *cm, data: {a: "${1 +}", b: "${size(${a})}", c: "${shout('a')}"}}}]}
    errors:
      - "expression-syntax resources[0].template.data.a"
      - "expression-syntax resources[0].template.data.b"
      - "unknown-function resources[0].template.data.c shout"
  an unknown identifier:
    spec: {schema: *app, resources: [{id: a, template: {<<: *cm, data: {a: "${shema.spec.name}"}}}]}
    phrase: "references unknown identifiers: [shema]"
    errors: ["unknown-identifier resources[0].template.data.a did you mean `schema`?"]
  a shell variable:
    spec: {schema: *app, resources: [{id: a, template: {<<: *cm, data: {a: "cd ${HOME}"}}}]}
    errors: ['unknown-identifier resources[0].template.data.a ${"${HOME}"}']
  the instance in readyWhen:
    spec: {schema: *app, resources: [{<<: *a, readyWhen: ["${a.data.k == schema.spec.name}"]}]}
    phrase: "references unknown identifiers: [schema]"
    errors: ["unknown-identifier resources[0].readyWhen[0] readyWhen can name only `a`"]
  a collection's id in readyWhen:
    spec: {schema: *app, resources: [{<<: *many, readyWhen: ["${each.immutable}", "${size(many) > 0}"]}]}
    errors: ["unknown-identifier resources[0].readyWhen[1] only `each`"]
  each on an external collection:
    spec: {schema: *app, resources: [{<<: *found, readyWhen: ["${each.immutable}"]}]}
    kroRefuses: [E4]
  an external collection's id as a list:
    spec: {schema: *app, resources: [{<<: *found, readyWhen: ["${size(found) > 0}"]}]}
  an external collection's id as an object:
    spec: {schema: *app, resources: [{<<: *found, readyWhen: ["${found.immutable}"]}]}
    errors: ["unknown-field resources[0].readyWhen[0]"]
  an iterator in includeWhen:
    spec: {schema: *app, resources: [{<<: *many, includeWhen: ["${x != ''}"]}]}
    errors: ["unknown-identifier resources[0].includeWhen[0] whole collection"]
  the instance's status:
    spec: {schema: {<<: *app, status: {a: "${schema.status.b}"}}}
    errors: ["unknown-field schema.status.a undefined field 'status'"]
  runtime in a template:
    spec: {schema: *app, resources: [{id: a, template: {<<: *cm, data: {a: "${runtime.condition(schema, 'Ready').status}"}}}]}
    phrase: runtime is only available in status.conditions expressions
    errors: ["unknown-identifier resources[0].template.data.a can use `runtime`"]
  runtime in a status field:
    spec: {schema: {<<: *app, status: {a: "${runtime.condition(schema, 'Ready').status}"}}}
    phrase: "references unknown identifiers: [runtime]"
    errors: ["unknown-identifier schema.status.a nothing named `runtime`"]
  a resource that reads itself:
    spec: {schema: *app, resources: [{id: a, template: {<<: *cm, data: {a: "${a.metadata.uid}"}}}]}
    errors: ["cycle resources[0].template.data.a only in readyWhen"]
  two cycles:
    spec:
      schema: *app
      resources:
        - {id: tail, template: {<<: *cm, data: "${a.data}"}}
        - {id: a, template: {<<: *cm, data: "${b.data}"}}
        - {id: b, template: *cm, includeWhen: ["${a.immutable}"]}
        - {id: c, template: {<<: *cm, data: "${d.data}"}}
        - {id: d, template: {<<: *cm, data: "${c.data}"}}
    phrase: graph contains a cycle
    errors: ["cycle resources[1].template.data a -> b -> a", "cycle resources[3].template.data c -> d -> c"]
  an iterator outside the name:
    spec: {schema: *app, resources: [{<<: *many, forEach: [{x: *one}, {z: *one}]}]}
    phrase: "all forEach dimensions must be used to produce a unique resource identity, missing: [z]"
    errors: ["invalid-resource resources[0].template.metadata.name does not use [z]"]
  an iterator in the namespace:
    spec: {schema: *app, resources: [{<<: *many, template: {<<: *cm, metadata: {name: a, namespace: "${x}"}}}]}
  an iterator over an iterator:
    spec: {schema: *app, resources: [{<<: *many, forEach: [{z: *one}, {x: "${[z]}"}], template: {<<: *cm, metadata: {name: "${x + z}"}}}]}
    phrase: cannot reference other iterators
    errors: ["unknown-identifier resources[0].forEach[1].x of the same forEach"]
  forEach over what is no list:
    spec:
      schema: *app
      resources:
        - {<<: *many, id: a, forEach: [{x: "${schema.spec.labels}"}]}
        - {<<: *many, id: b, forEach: [{x: "${schema.spec.values.names}"}]}
        - {<<: *many, id: c, forEach: [{x: "${schema.spec.?names}"}]}
    phrase: must return a list
    errors: ["type-mismatch resources[0].forEach[0].x needs a list", "type-mismatch resources[1].forEach[0].x", "type-mismatch resources[2].forEach[0].x"]
  an iterator has its element's type:
    spec: {schema: *app, resources: [{<<: *many, forEach: [{x: "${[1]}"}]}]}
    phrase: type mismatch
    errors: ["type-mismatch resources[0].template.metadata.name the field takes string"]
  predicates that are not bool:
    spec: {schema: *app, resources: [{<<: *a, includeWhen: ["${schema.spec.?flag}", "${schema.spec.values.flag}"], readyWhen: ["${a.data.k}"]}]}
    phrase: must return bool
    errors: ["type-mismatch resources[0].includeWhen[1] needs a bool", "type-mismatch resources[0].readyWhen[0]"]
  a field of a string:
    spec: {schema: {<<: *app, status: {a: "${schema.spec.name.first}"}}}
    phrase: does not support field selection
    errors: ["unknown-field schema.status.a does not support field selection"]
  an object that does not fit:
    spec: {schema: *app, resources: [{id: a, template: {<<: *svc, spec: "${schema.spec}"}}]}
    phrase: exists in output but not in expected type
    errors: ["type-mismatch resources[0].template.spec is not in the schema"]
  the same object in a collection:
    spec: {schema: *app, resources: [{<<: *many, template: {<<: *svc, metadata: {name: "${x}"}, spec: "${schema.spec}"}}]}
  a reference's name is a string:
    spec: {schema: *app, resources: [{id: a, externalRef: {<<: *cm, metadata: {name: "${schema.spec.size}"}}}]}
    phrase: kind mismatch
    errors: ["type-mismatch resources[0].externalRef.metadata.name but the field takes"]
  a selector is not typed:
    spec: {schema: *app, resources: [{id: a, externalRef: {<<: *cm, metadata: {selector: {matchLabels: {a: "${schema.spec.size}"}}}}}]}
  omit in a template:
    spec: {schema: *app, resources: [{id: a, template: {<<: *cm, metadata: {name: a, namespace: "${omit()}"}, data: "${omit()}"}}]}
  omit in a name:
    spec: {schema: *app, resources: [{id: a, template: {<<: *cm, metadata: {name: "${omit()}"}}}]}
    phrase: omit() cannot be used at path
    errors: ["misplaced-expression resources[0].template.metadata.name cannot remove it"]
  omit in a namespace under cluster scope:
    spec: {schema: {<<: *app, scope: Cluster}, resources: [{id: a, template: {<<: *cm, metadata: {name: a, namespace: "${omit()}"}}}]}
    phrase: omit() cannot be used at path
    errors: ["misplaced-expression resources[0].template.metadata.namespace cannot remove it"]
  omit in includeWhen:
    spec: {schema: *app, resources: [{<<: *a, includeWhen: ["${omit() == 1}"]}]}
  omit in a condition:
    spec: {schema: {<<: *app, status: {conditions: ["${schema.spec.flag ? runtime.condition(schema, 'Ready') : omit()}"]}}}
    errors: ["misplaced-expression schema.status.conditions[0] has no meaning here"]
  omit in readyWhen:
    spec: {schema: *app, resources: [{<<: *a, readyWhen: ["${omit() == a.data}"]}]}
    errors: ["misplaced-expression resources[0].readyWhen[0] has no meaning here"]
  omit in forEach:
    spec: {schema: *app, resources: [{<<: *many, forEach: [{x: "${['a', omit()]}"}]}]}
    errors: ["misplaced-expression resources[0].forEach[0].x has no meaning here"]
  omit in status:
    spec: {schema: {<<: *app, status: {a: "${schema.spec.flag ? 1 : omit()}"}}}
    errors: ["misplaced-expression schema.status.a has no meaning here"]

  a null namespace on a cluster-scoped kind:
    spec: {schema: *app, resources: [{id: a, template: {<<: *cm, kind: Namespace, metadata: {name: a, namespace: null}}}]}
    errors: ["invalid-resource resources[0].template.metadata.namespace"]
  an expression in a CRD's name is typed:
    spec: {schema: *app, resources: [{id: a, template: {<<: *crd, metadata: {name: "${schema.spec.size}"}}}]}
    errors: ["type-mismatch resources[0].template.metadata.name"]
  one constant piece of a status leaf:
    spec: {schema: {<<: *app, status: {a: "${'x'}-${schema.spec.name}"}}}
  a constant readyWhen:
    spec: {schema: *app, resources: [{<<: *a, readyWhen: ["${true}"], includeWhen: ["${true}"]}]}

  # Order.
  the first declared of those that are ready goes next:
    spec: {schema: *app, resources: [{id: web, template: {<<: *cm, data: "${db.data}"}}, {<<: *a, id: cache}, {<<: *a, id: db}, {<<: *a, id: jobs}]}
    order: [cache 2, db 1, web 2, jobs 2]
  order is not level by level:
    spec: {schema: *app, resources: [{id: a, template: {<<: *cm, data: "${c.data}"}}, {id: b, template: {<<: *cm, data: "${a.data}"}}, {<<: *a, id: c}, {<<: *a, id: d}]}
    order: [c 1, a 2, b 3, d 3]
  every mention is a dependency:
    spec:
      schema: *app
      resources:
        - {<<: *many, forEach: [{x: "${found.map(f, f.metadata.name)}"}], includeWhen: ["${true || has(a.data)}"]}
        - *a
        - *found
    order: [a 1, found 1, many 2]
  a qualifier is no dependency:
    spec: {schema: *app, resources: [{id: a, template: {<<: *cm, data: {a: "${json.marshal(1)}"}}}, {<<: *a, id: json}]}
    order: [a 1, json 1]
  D12 a macro variable does not hide its own range:
    spec: {schema: *app, resources: [{id: a, template: {<<: *cm, data: {a: "${found.map(found, found.metadata.name).join()}"}}}, *found]}
    order: [found 1, a 2]
    kroOrders: [a, found]

  # Status.
  the schema of each type of leaf:
    spec:
      schema:
        <<: *app
        status:
          text: "at ${a.metadata.name}"
          deep: {count: "${size(a.data)}", nothing: {}, none: []}
          ratio: "${double(schema.spec.size)}"
          when: "${a.metadata.creationTimestamp}"
          age: "${duration(a.data.k)}"
          maybe: "${a.?data.k}"
          maybeList: "${a.metadata.?ownerReferences}"
          raw: "${a.binaryData}"
          open: "${schema.spec.values.k}"
          rows: [{a: "${a.kind}"}, {b: "${a.immutable}"}]
          state: "${a.?data.k}"
      resources: [*a]
    status:
      text: {type: string}
      deep: {type: object, properties: {count: {type: integer}}}
      maybe: {x-kubernetes-preserve-unknown-fields: true, description: "unknown CEL type: optional_type(string)"}
      rows: {type: array, items: {type: object, properties: {a: {type: string}, b: {type: boolean}}}}
  whole objects in status:
    spec:
      schema: {<<: *app, status: {spec: "${schema.spec}", meta: "${a.metadata}", pod: "${b.spec}", all: "${many}", first: "${many[?0]}"}}
      resources: [*a, {id: b, template: *pod}, *many]
  empty items of a status list:
    spec: {schema: {<<: *app, status: {rows: [{}, {a: "${schema.spec.name}"}], nested: [["${schema.spec.size}"]]}}}
  D5 a free-form object keeps its data in status:
    spec: {schema: {<<: *app, status: {values: "${schema.spec.values}"}}}
    status: {values: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  D7 mixed lists are open and state is a string:
    spec: {schema: {<<: *app, status: {mixed: ["${schema.spec.size}", "${schema.spec.name}"], state: "${schema.spec.size}"}}}
    status:
      mixed: {type: array, items: {x-kubernetes-preserve-unknown-fields: true, description: The items of this list differ in type}}
      state: {type: string, description: "The state is the controller's, and always a string"}
  literal leaves:
    spec: {schema: {<<: *app, status: {a: "{{ a.data }}", b: [1], c: null}}}
    phrase: status fields without expressions are not supported
    errors: ["misplaced-expression schema.status.a not `{{ }}`", "misplaced-expression schema.status.b[0]", "misplaced-expression schema.status.c"]
  a constant leaf:
    spec: {schema: {<<: *app, status: {a: "${'x'}"}}}
    phrase: must refer to a resource
    errors: ["misplaced-expression schema.status.a has to read a resource"]
  conditions:
    spec:
      schema:
        <<: *app
        status:
          conditions:
            - &up "${runtime.newCondition({type: 'Up', status: 'True'})}"
            - "${[runtime.condition(a, 'Synced'), runtime.condition(schema, 'Ready')]}"
      resources: [*a]
  conditions that are null:
    spec: {schema: {<<: *app, status: {conditions: null}}}
    phrase: must be a list
    errors: ["type-mismatch schema.status.conditions as a list"]
  conditions that are no list:
    spec: {schema: {<<: *app, status: {conditions: "${a.status.conditions}"}}, resources: [{id: a, template: *pod}]}
    phrase: must be a list
    errors: ["type-mismatch schema.status.conditions as a list"]
  a condition that is a map:
    spec: {schema: {<<: *app, status: {conditions: [{type: Up}]}}}
    phrase: must be a CEL expression string
    errors: ["type-mismatch schema.status.conditions[0] write each condition as one"]
  a condition of another type:
    spec: {schema: {<<: *app, status: {conditions: ["${schema.spec.flag}"]}}}
    errors: ["type-mismatch schema.status.conditions[0] must return a Condition"]
  two conditions of one type:
    spec: {schema: {<<: *app, status: {conditions: [*up, *up]}}}
    errors: ["invalid-value schema.status.conditions[1] duplicate condition type `Up`"]
