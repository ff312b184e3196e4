# Each case is what is under a definition's `spec`. NAME and SPACE stand for the instance's name and namespace.
# A line draws the warnings that its comment names, and no other line draws any.
--- # selectors that match, count a controller's labels, or cannot be judged
schema: {spec: {target: string | required=true, labels: "map[string]string | required=true"}}
resources:
  - id: job
    template: {apiVersion: batch/v1, kind: Job, metadata: {name: "NAME"}, spec: {template: {metadata: {labels: {app: "NAME-job"}}}}}
  - {id: a, template: {apiVersion: v1, kind: Service, metadata: {name: "NAME-a"}, spec: {selector: {job-name: "NAME"}}}}
  - {id: b, template: {apiVersion: v1, kind: Service, metadata: {name: "NAME-b"}, spec: {selector: {other: "${schema.spec.target}"}}}}
  - {id: c, template: {apiVersion: v1, kind: Service, metadata: {name: "NAME-c"}, spec: {selector: "${schema.spec.labels}"}}}
  - {id: d, template: {apiVersion: v1, kind: Service, metadata: {name: "NAME-d"}, spec: {selector: {app: '${schema.metadata.name + "-" + "job"}'}}}}
  - {id: e, template: {apiVersion: v1, kind: Service, metadata: {name: "NAME-e"}, spec: {selector: {app: '${"%s-web".format([schema.metadata.name])}'}}}} # selector-matches-nothing
  - {id: f, template: {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: "NAME"}, spec: {podSelector: {}}}}
  - {id: g, template: {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: "NAME"}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: ["NAME"]}]}}}} # selector-matches-nothing
--- # a selector of pods that an operator makes
resources:
  - {id: pod, template: {apiVersion: v1, kind: Pod, metadata: {name: "NAME"}}}
  - {id: release, template: {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: "NAME"}}}
  - {id: service, template: {apiVersion: v1, kind: Service, metadata: {name: "NAME"}, spec: {selector: {app: "NAME"}}}}
--- # fixed names and selectors in a namespace of the instance's own
resources:
  - {id: home, template: {apiVersion: v1, kind: Namespace, metadata: {name: "NAME-home"}}}
  - {id: pod, template: {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: "${home.metadata.name}", labels: {app: web}}}}
  - {id: service, template: {apiVersion: v1, kind: Service, metadata: {name: web, namespace: "NAME-home"}, spec: {selector: {app: web}}}} # missing-edge
--- # pools over sets
resources:
  - id: single
    template: {apiVersion: leaderworkerset.x-k8s.io/v1, kind: LeaderWorkerSet, metadata: {name: "NAME-one"}, spec: {leaderWorkerTemplate: {size: 1, leaderTemplate: {}, workerTemplate: {}}}}
  - id: group
    template: {apiVersion: leaderworkerset.x-k8s.io/v1, kind: LeaderWorkerSet, metadata: {name: "NAME-two"}, spec: {leaderWorkerTemplate: {size: 2, leaderTemplate: {}, workerTemplate: {}}}}
  - {id: a, template: {apiVersion: inference.networking.k8s.io/v1, kind: InferencePool, metadata: {name: "NAME-a"}, spec: {selector: {matchLabels: {leaderworkerset.sigs.k8s.io/name: "NAME-one"}}}}}
  - {id: b, template: {apiVersion: inference.networking.k8s.io/v1, kind: InferencePool, metadata: {name: "NAME-b"}, spec: {selector: {matchLabels: {leaderworkerset.sigs.k8s.io/name: "NAME-two"}}}}} # selector-too-wide
  - {id: c, template: {apiVersion: inference.networking.k8s.io/v1, kind: InferencePool, metadata: {name: "NAME-c"}, spec: {endpointPickerRef: {name: "NAME-epp", failureMode: FailOpen}}}}
  - {id: d, template: {apiVersion: inference.networking.k8s.io/v1, kind: InferencePool, metadata: {name: "NAME-d"}, spec: {endpointPickerRef: {name: "NAME-epp"}}}} # dangling-reference
  - {id: e, template: {apiVersion: inference.networking.k8s.io/v1, kind: InferencePool, metadata: {name: "NAME-e"}, spec: {endpointPickerRef: {name: shared}}}}
--- # replicas beside an autoscaler
schema: {spec: {auto: boolean | required=true}}
resources:
  - {id: a, template: {apiVersion: apps/v1, kind: Deployment, metadata: {name: "NAME-a"}, spec: {replicas: "${schema.spec.auto ? omit() : 2}"}}}
  - {id: b, template: {apiVersion: apps/v1, kind: Deployment, metadata: {name: "NAME-b"}, spec: {replicas: "${schema.spec.auto ? 2 : omit()}"}}} # replicas-contested
  - {id: c, template: {apiVersion: apps/v1, kind: Deployment, metadata: {name: "NAME-c"}, spec: {replicas: 2}}}
  - {id: d, includeWhen: ["${schema.spec.auto}"], template: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: "NAME-a"}, spec: {scaleTargetRef: {kind: Deployment, name: "NAME-a"}}}}
  - {id: e, includeWhen: ["${schema.spec.auto}"], template: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: "NAME-b"}, spec: {scaleTargetRef: {kind: Deployment, name: "NAME-b"}}}}
  - {id: f, template: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: "NAME-c"}, spec: {scaleTargetRef: {kind: StatefulSet, name: "NAME-c"}}}} # dangling-reference
--- # repeated names that need no edge, or can have none
schema: {spec: {extra: boolean | required=true}}
resources:
  - {id: maybe, includeWhen: ["${schema.spec.extra}"], template: {apiVersion: v1, kind: Secret, metadata: {name: "NAME"}}}
  - {id: first, template: {apiVersion: v1, kind: ServiceAccount, metadata: {name: "NAME"}}}
  - {id: later, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "NAME"}, data: {uid: "${pod.metadata.uid}"}}}
  - id: pod
    dependsOn: [first]
    template: {apiVersion: v1, kind: Pod, metadata: {name: "NAME", labels: {serviceAccountName: "NAME"}}, spec: {serviceAccountName: "NAME", volumes: [{name: a, secret: {secretName: "NAME"}}, {name: b, configMap: {name: "NAME"}}]}}
  - {id: home, externalRef: {apiVersion: v1, kind: Namespace, metadata: {name: "SPACE"}}}
  - {id: note, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "NAME-note", namespace: "SPACE"}}}
--- # sandboxes
resources:
  - {id: pod, template: {apiVersion: v1, kind: Pod, metadata: {name: "NAME", labels: {app: "NAME"}}, spec: {containers: [{name: a, command: [python3]}]}}}
  - id: rules
    def:
      sound: [{call: sys_execve, selectors: [{matchActions: [{action: Sigkill}], matchBinaries: [{operator: NotIn, values: [/usr/bin/python3]}]}]}]
      script: [{call: sys_execve, selectors: [{matchActions: [{action: Sigkill}], matchBinaries: [{operator: NotIn, values: [/usr/bin/python3, /app/run.sh]}]}]}]
  - {id: a, template: {apiVersion: cilium.io/v1alpha1, kind: TracingPolicyNamespaced, metadata: {name: "NAME-a"}, spec: {kprobes: "${rules.sound}"}}}
  - {id: b, template: {apiVersion: cilium.io/v1alpha1, kind: TracingPolicyNamespaced, metadata: {name: "NAME-b"}, spec: {kprobes: "${rules.script}"}}} # sandbox-kills-workload
  - {id: c, template: {apiVersion: cilium.io/v1alpha1, kind: TracingPolicyNamespaced, metadata: {name: "NAME-c"}, spec: {kprobes: "${rules.script}", options: [{name: policy-mode, value: monitor}]}}}
--- # hosts and routes
schema: {spec: {zone: 'string | required=true enum="a,b"', hosts: "[]string | required=true", own: boolean | required=true, host: string | required=true}}
resources:
  - {id: a, template: {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: "NAME-a"}, spec: {hostnames: ["${schema.spec.zone}.example.com"]}}}
  - {id: b, template: {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: "NAME-b"}, spec: {hostnames: "${schema.spec.hosts}"}}} # tenant-chosen-host
  - {id: c, template: {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: "NAME-c"}, spec: {hostnames: ["${schema.spec.own ? schema.spec.host : 'a.example.com'}"]}}} # tenant-chosen-host
  - {id: d, template: {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: "NAME-d"}, spec: {hostnames: ["SPACE.${schema.spec.host}"]}}} # tenant-chosen-host
  - {id: e, template: {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: "NAME-e"}, spec: {parentRefs: [{name: g, namespace: g}], rules: [{matches: [{path: {value: "/NAME"}}]}]}}}
  - {id: f, template: {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: "NAME-f"}, spec: {parentRefs: [{name: g, namespace: "SPACE"}]}}}
  - {id: g, template: {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: "NAME-g"}, spec: {parentRefs: [{name: g, namespace: g}], hostnames: [a.example.com]}}} # catch-all-route
--- # cloud names
schema: {spec: {whole: string | required=true, part: string | default=x}}
resources:
  - {id: a, template: {apiVersion: iam.services.k8s.aws/v1alpha1, kind: Role, metadata: {name: "NAME-a"}, spec: {name: "${schema.spec.whole}"}}}
  - {id: b, template: {apiVersion: iam.services.k8s.aws/v1alpha1, kind: Role, metadata: {name: "NAME-b"}, spec: {name: "${a.spec.name}-b"}}}
  - {id: c, template: {apiVersion: iam.services.k8s.aws/v1alpha1, kind: Role, metadata: {name: "NAME-c"}, spec: {name: "${schema.spec.part}"}}} # shared-name
  - {id: d, template: {apiVersion: iam.services.k8s.aws/v1alpha1, kind: Role, metadata: {name: "NAME-d"}, spec: {name: "SPACE_NAME-d"}}}
  - {id: e, template: {apiVersion: iam.services.k8s.aws/v1alpha1, kind: Role, metadata: {name: "NAME-e"}, spec: {name: "role-${schema.metadata.uid}"}}}
  - {id: f, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "SPACE-settings"}}} # shared-name
  - {id: g, externalRef: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}}
--- # edits and deletions
schema: {spec: {image: string | required=true, size: string | required=true, keep: boolean | required=true}}
resources:
  - {id: a, template: {apiVersion: batch/v1, kind: Job, metadata: {name: "NAME-a"}, spec: {template: {spec: {containers: [{name: a, image: "${schema.spec.image}"}]}}}}} # editable-identity
  - {id: b, updatePolicy: Recreate, template: {apiVersion: batch/v1, kind: Job, metadata: {name: "NAME-b"}, spec: {template: {spec: {containers: [{name: a, image: "${schema.spec.image}"}]}}}}}
  - {id: c, template: {apiVersion: batch/v1, kind: Job, metadata: {name: "NAME-${schema.spec.image}"}, spec: {template: {spec: {containers: [{name: a, image: "${schema.spec.image}"}]}}}}}
  - {id: d, template: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: "NAME-${schema.spec.size}"}}} # editable-identity unretained-data
  - {id: e, template: {apiVersion: kms.services.k8s.aws/v1alpha1, kind: Key, metadata: {name: "NAME-e", annotations: {services.k8s.aws/deletion-policy: "${schema.spec.keep ? 'retain' : 'delete'}"}}}}
  - {id: f, template: {apiVersion: kms.services.k8s.aws/v1alpha1, kind: Key, metadata: {name: "NAME-f", annotations: {services.k8s.aws/deletion-policy: delete}}}} # unretained-data
--- # what follows a selector
resources:
  - {id: teams, externalRef: {apiVersion: v1, kind: ConfigMap, metadata: {selector: {matchLabels: {role: team}}}}}
  - {id: found, def: {names: "${teams.map(one, one.metadata.name)}"}}
  - {id: a, forEach: [{team: "${teams}"}], template: {apiVersion: v1, kind: Secret, metadata: {name: "NAME-a-${team.metadata.name}"}}} # missing-prune-policy
  - {id: b, forEach: [{team: "${found.names}"}], template: {apiVersion: v1, kind: Secret, metadata: {name: "NAME-b-${team}"}}} # missing-prune-policy
  - {id: c, includeWhen: ["${size(teams) > 0}"], template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "NAME-c"}}}
  - {id: d, template: {apiVersion: v1, kind: Secret, metadata: {name: "NAME-d"}, stringData: {of: "${c.metadata.uid}"}}} # missing-prune-policy
  - {id: e, forEach: [{one: "${a}"}], template: {apiVersion: v1, kind: Secret, metadata: {name: "NAME-e-${one.metadata.name}"}}} # missing-prune-policy
  - {id: f, template: {apiVersion: v1, kind: Secret, metadata: {name: "NAME-f-${teams[0].metadata.name}"}}} # missing-prune-policy
  - {id: g, template: {apiVersion: v1, kind: Secret, metadata: {name: "NAME-g"}, stringData: {teams: "${string(size(teams))}"}}}
  - {id: h, prunePolicy: Confirm, forEach: [{team: "${found.names}"}], template: {apiVersion: v1, kind: Secret, metadata: {name: "NAME-h-${team}"}}}
  - {id: i, deletionPolicy: Orphan, forEach: [{team: "${found.names}"}], template: {apiVersion: v1, kind: Secret, metadata: {name: "NAME-i-${team}"}}}
--- # bounds
schema:
  spec:
    low: integer | required=true maximum=3
    high: integer | required=true minimum=3
    free: integer | required=true
    range: {least: integer | required=true, most: integer | required=true}
resources:
  - {id: a, template: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: "NAME-a"}, spec: {minReplicas: "${schema.spec.low}", maxReplicas: "${schema.spec.high}"}}}
  - {id: b, template: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: "NAME-b"}, spec: {minReplicas: 1, maxReplicas: "${schema.spec.free}"}}}
  - {id: c, template: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: "NAME-c"}, spec: {minReplicas: "${schema.spec.free}", maxReplicas: 10}}} # crossed-bounds
  - {id: d, def: {range: "${schema.spec.range}"}} # unguarded-input
  - {id: e, template: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: "NAME-e"}, spec: {minReplicas: "${d.range.least}", maxReplicas: "${d.range.most}"}}} # crossed-bounds
--- # inputs
schema:
  spec:
    log-level: string | required=true
    inCondition: boolean | required=true
    partly:
      used: string | required=true
      idle: string # unused-input
    wholly: # unused-input
      idle: string
resources:
  - {id: a, includeWhen: ["${schema.spec.inCondition}"], template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "NAME"}, data: {a: "${schema.spec.log__dash__level}", b: "${cel.bind(p, schema.spec.partly, p.used)}"}}} # unguarded-input
--- # fields that are dropped when empty
schema:
  spec: {any: "map[string]string | required=true", some: "[]string | required=true minItems=1", names: "[]string | required=true"}
resources:
  - {id: given, externalRef: {apiVersion: v1, kind: ConfigMap, metadata: {name: given}}}
  - {id: input, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "NAME-a", labels: "${schema.spec.any}"}, data: "${schema.spec.any}"}}
  - {id: full, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "NAME-b", finalizers: "${schema.spec.some}"}, data: {a: b}}}
  - {id: account, template: {apiVersion: v1, kind: ServiceAccount, metadata: {name: "NAME", finalizers: "${schema.spec.names}"}}}
  - {id: a, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "NAME-c"}, data: "${given.data}"}} # dropped-when-empty
  - {id: b, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "NAME-d"}, data: {a: "${input.data.?a.orValue('')}"}}} # dropped-when-empty
  - {id: c, includeWhen: ["${account.metadata.finalizers.size() > 0}"], template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "NAME-e"}}} # dropped-when-empty
  - {id: d, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "NAME-f"}, data: {a: "${input.data.a}", b: "${input.data['b']}", c: "${input.?data.c.orValue('')}", d: "${has(input.data) ? json.marshal(input.data) : ''}"}}}
  - {id: e, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "NAME-g"}, data: {a: "${json.marshal(full.data)}", b: "${json.marshal(full.metadata.finalizers)}", c: "${json.marshal(input.metadata.labels)}"}}}
--- # secrets
resources:
  - {id: login, template: {apiVersion: v1, kind: Secret, metadata: {name: "NAME"}, stringData: {key: text, suffix: "${random.seededString(5, schema.metadata.uid)}"}}}
  - {id: link, def: {url: "https://a:${string(login.data.key)}@example.com"}}
  - {id: a, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "NAME-a"}, data: {url: "${link.url}"}}} # exposed-secret
  - {id: b, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "NAME-b"}, data: {hash: "${base64.encode(hash.sha256(link.url))}", set: "${has(login.data.key) ? 'yes' : 'no'}"}}}
  - {id: c, template: {apiVersion: v1, kind: Pod, metadata: {name: "NAME", annotations: {key: "${string(resources.?login.data.key.orValue(b''))}"}}}} # exposed-secret
  - {id: d, template: {apiVersion: v1, kind: Pod, metadata: {name: "NAME-d"}, spec: {containers: [{name: a, env: [{name: DB_PASSWORD, value: "${random.seededString(16, schema.metadata.uid)}"}]}]}}} # exposed-secret weak-secret
--- # expressions
resources:
  - {id: a, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "NAME-a"}, data: {a: "${'say \"hi'}", b: '${"${"}'}}}
  - {id: b, template: {apiVersion: v1, kind: Pod, metadata: {name: "NAME-b"}, spec: {securityContext: "NAME"}}} # doubtful-type
  - {id: c, template: {apiVersion: v1, kind: Pod, metadata: {name: "NAME-c"}, spec: {containers: [{name: a, args: "${schema.metadata.labels}"}]}}} # doubtful-type
--- # a namespace that is not a label of its own confines no host
schema: {spec: {site: string | required=true}}
resources:
  - id: ingress
    template:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: "NAME"}
      spec:
        rules:
          - host: ${schema.spec.site}-SPACE.example.com # tenant-chosen-host
--- # a Secret's keys are not its data, and an account elsewhere is not the graph's
resources:
  - {id: secret, externalRef: {apiVersion: v1, kind: Secret, metadata: {name: "NAME"}}}
  - {id: keys, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "NAME"}, data: {keys: "${secret.data.map(k, k).join(',')}"}}}
  - {id: values, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "NAME-v"}, data: {all: "${secret.data.map(k, string(secret.data[k])).join(',')}"}}} # exposed-secret
  - {id: account, template: {apiVersion: v1, kind: ServiceAccount, metadata: {name: "NAME"}}}
  - id: binding
    template:
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: "NAME"}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
      subjects: [{kind: ServiceAccount, name: "NAME", namespace: other}]
--- # a Job for each generation is never edited, and an omitted label selects nothing out
schema: {spec: {image: string | required=true, strict: boolean | required=true}}
resources:
  - id: job
    template:
      apiVersion: batch/v1
      kind: Job
      metadata: {name: "NAME-${string(schema.metadata.generation)}"}
      spec: {template: {metadata: {labels: {app: "NAME"}}, spec: {containers: [{name: job, image: "${schema.spec.image}"}]}}}
  - id: service
    template:
      apiVersion: v1
      kind: Service
      metadata: {name: "NAME"}
      spec: {selector: {app: "NAME", tier: "${schema.spec.strict ? 'c' : omit()}"}}
--- # inputs that an instance may omit
schema:
  types: {Port: {name: string, port: integer | required=true}, Disk: {size: string}}
  spec: {a: string, b: integer, c: boolean, tls: {secret: string}, cfg: {x: string}, ports: "[]Port | default=[]", disks: "[]Disk", deep: {er: string}}
resources:
  - {id: twice, def: {v: "${schema.spec.a}", # unguarded-input
      w: "${schema.spec.a}"}}
  - {id: bothSides, def: {v: "${schema.spec.b > 1 && schema.spec.b < 5}"}} # unguarded-input
  - {id: asCondition, includeWhen: ["${schema.spec.c}"], def: {v: "${schema.spec.c}"}} # unguarded-input
  - {id: holderTested, def: {v: "${has(schema.spec.tls) ? schema.spec.tls.secret : ''}"}} # unguarded-input
  - {id: holder, def: {v: "${schema.spec.cfg.?x}"}} # unguarded-input
  - {id: holderOfTest, def: {v: "${has(schema.spec.deep.er)}"}} # unguarded-input
  - {id: inLoop, def: {v: "${schema.spec.ports.map(p, p.name + string(p.port))}"}} # unguarded-input
  - id: perDisk
    forEach: [{disk: "${schema.spec.?disks.orValue([])}"}]
    template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "NAME-${disk.size}"}} # unguarded-input
--- # inputs that are tested, optional or certain to be there
schema:
  types: {Port: {name: string}}
  spec: {a: string, cfg: {x: string}, ports: "[]Port", ruled: string, given: string | required=true, usual: string | default=x, pairs: "map[string]string | default={}", shown: string}
  validations: [{rule: "self.spec.usual == 'x' || has(self.spec.ruled)"}]
  status: {shown: "${schema.spec.shown}"}
resources:
  - id: d
    def:
      has: "${has(schema.spec.a) ? schema.spec.a : ''}"
      and: "${has(schema.spec.a) && schema.spec.a != '' && schema.spec.a != 'x'}"
      or: "${schema.spec.a == '' || !has(schema.spec.a)}"
      key: "${'a' in dyn(schema.spec) ? schema.spec.a : ''}"
      fallback: "${schema.spec.?cfg.x.orValue('') != '' ? schema.spec.cfg.x : ''}"
      bound: "${cel.bind(c, schema.spec.?cfg, c.x.orValue(''))}"
      filtered: "${schema.spec.?ports.orValue([]).filter(p, has(p.name)).map(p, p.name)}"
      certain: "${schema.spec.given + schema.spec.usual + schema.spec.pairs.k}"
      ruled: "${schema.spec.usual == 'x' ? '' : schema.spec.ruled}"
      cfg: "${schema.spec.?cfg}"
      isSet: "${has(schema.spec.a)}"
  - {id: byDef, def: {v: "${d.isSet ? schema.spec.a : d.cfg.x.orValue('')}"}}
  - {id: included, includeWhen: ["${has(schema.spec.a)}", "${schema.spec.a != ''}"], def: {v: "${schema.spec.a}"}}
  - {id: dependent, def: {v: "${included.v + schema.spec.a}"}}
  - {id: includedByDef, includeWhen: ["${d.isSet}"], def: {v: "${schema.spec.a}"}}
