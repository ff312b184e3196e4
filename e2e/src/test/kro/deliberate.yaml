# What DifferentialTest may find, under the id that the manual gives it. Each pattern must match
# some whole line of the form `round Kind namespace/name .path: kro's value -> ours`.
E15:
  - '\w+ \w+ /?(ternary-between-same-shaped-lists\S*|relayroutes.kro.run) \.: absent -> present'
  - '\w+ ResourceGraphDefinition /ternary-between-same-shaped-lists \.(status|metadata.managedFields.kro Update status)\..*'
E16:
  - '\w+ Deployment empty-values/workload .metadata.managedFields.*f:replicas.*'
F8:
  - 'step[23] ResourceGraphDefinition /edits .status.conditions.ControllerReady.observedGeneration: 2 -> 3'
F12:
  - '\w+ Sleeper suspension/\w+ .status.state: "ACTIVE" -> "IN_PROGRESS"'
  - 'step1 Sleeper suspension/later .*status.(f:)?word: absent -> .*'
F13:
  - 'step[23] Mishap failures/failing .*status.(f:)?sound: absent -> .*'
F18:
  - 'start \w+ instance-name-longer-than-a-label/\S+ (\.: absent -> present|\.status\..*)'
F19:
  - '.* .metadata.managedFields.kro.run/labeller Apply: .* -> absent'
  - '.* .metadata.managedFields.kro.run/applyset-parent Apply: .* -> absent'
  - '.* .metadata.managedFields.kro Update: absent -> .*"f:kro.run/resource-graph-definition-id".*'
F23:
  - '\w+ \w+ \S+ .metadata.*annotations.(f:)?jackdaw.dev/prune-basis: absent -> .*'
F24:
  - '\w+ (Mishap|UpgradeMultiDep|UpgradeSimpleApp) \S+ .metadata.annotations.jackdaw.dev/(held-deletions|hold-round): absent -> .*'
  - '\w+ (Mishap failures/rival|ResourceGraphDefinition /failures) .status.conditions.DeletionHeld: absent -> .*"SuccessorNotReady".*'
F27:
  - 'step[234] Secret empty-values/omitted .data.note: "c2V0" -> absent'
F28:
  - 'step[2-9] Deployment empty-values/workload .(spec.replicas|metadata.generation|status\.\S+): .*'
R1:
  - '\w+ (LedgerStack|Sluice|TwinNote) \S+ .metadata.annotations.\S+/(contains-group-kinds|applyset-inventory-hash): .*'
R2:
  - '\w+ GraphRevision .*labels.(f:)?internal.kro.run/resource-graph-definition-name: absent -> .*'
R3:
  - '\w+ GraphRevision /upgrade-\S+ .*spec.(f:)?snapshot\..*: absent -> (\[\]|\{\})'
R4:
  - 'start TwinNote \S+ .status.state: "IN_PROGRESS" -> "ERROR"'
R12:
  - '\w+ (GraphRevision|ResourceGraphDefinition) \S+ .metadata.managedFields.kro Update status.fieldsV1.f:status.f:conditions.(\.|k:\{"type":"\w+"\}): absent -> .*'
