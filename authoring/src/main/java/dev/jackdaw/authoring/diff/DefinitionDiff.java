package dev.jackdaw.authoring.diff;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.core.crd.CrdComparison;
import dev.jackdaw.core.crd.CrdUpdate;
import dev.jackdaw.core.crd.CrdVersions;
import dev.jackdaw.core.crd.InstanceRules;
import dev.jackdaw.core.crd.VersionChange;
import dev.jackdaw.core.definition.AccountFields;
import dev.jackdaw.core.definition.RolloutPolicy;
import dev.jackdaw.core.definition.SpecHash;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.simulate.FieldChange;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What would change about the API itself. */
record DefinitionDiff(
    Api api,
    Baseline before,
    CrdComparison comparison,
    Set<GroupKind> edited,
    List<ObjectNode> editedGraphs) {
  private static final String NEW_DEFAULT =
      "an instance keeps a default that it has stored. One that has not been written since the field was added gets the new one";

  /** The {@code reached} resources are those whose edits show in some instance's children. */
  List<Change> changes(Set<String> reached) {
    Optional<String> obstacle = obstacle();
    if (obstacle.isPresent()) {
      return List.of(change(Action.BREAK, "it would be refused: " + obstacle.get(), List.of()));
    }
    Optional<ObjectNode> crd = before.crd(api.type());
    if (crd.isEmpty()) {
      return List.of(change(Action.DEFINE, "the kind is new", List.of()));
    }
    var changes = new ArrayList<Change>();
    CrdUpdate update = CrdUpdate.plan(crd.get(), api.crd(), comparison);
    Metadata definition = Metadata.of(api.definition());
    String consequence =
        update.consent().isGivenBy(definition)
            ? "allowed by the annotation " + CrdUpdate.ALLOW_BREAKING
            : "nothing of this definition changes until it has the annotation "
                + update.consent().adviceFor(definition);
    for (String why : breakingChanges()) {
      changes.add(change(Action.BREAK, why + " (" + consequence + ")", List.of()));
    }

    JsonNode next = update.spec();
    var fields =
        new ArrayList<>(FieldChange.between(outline(crd.get().path("spec")), outline(next)));
    var versions =
        new VersionDiff(VersionChange.of(crd.get(), Json.fieldsOf(api.crd()).set("spec", next)));
    fields.addAll(versions.ofPreviousVersions(DefinitionDiff::flattened));
    running().ifPresent(old -> fields.addAll(editsSince(old, reached)));
    if (!fields.isEmpty()) {
      var reasons = new ArrayList<>(versions.consequences());
      if (fields.stream().anyMatch(DefinitionDiff::changesDefault)) {
        reasons.add(NEW_DEFAULT);
      }
      changes.add(change(Action.DEFINE, String.join("; ", reasons), fields));
    }
    return changes;
  }

  /** For an edit that has no other change to show, such as an expression that is only reworded. */
  Optional<Change> bareRevision() {
    String reason =
        "the edit issues a new revision%s, but changes no object now"
            .formatted(startsRollout() ? " and starts a rollout" : "");
    return running()
        .filter(_ -> isNewSpec())
        .map(old -> change(Action.DEFINE, reason, editsSince(old, Set.of())));
  }

  /** The writes of the definition and of its CRD, where those would change. */
  List<ProposedWrite> writes() {
    var writes = new ArrayList<ProposedWrite>();
    Change change = change(Action.DEFINE, "", List.of());
    if (isNewSpec() || running().stream().anyMatch(this::differsOutsideRevision)) {
      ObjectRef ref = new ObjectRef(KroKinds.DEFINITION, "", api.name());
      boolean hasSecret = api.writtenResources().stream().anyMatch(node -> node.type().isSecret());
      writes.add(ProposedWrite.edit(ref, (ObjectNode) api.definition(), hasSecret, change));
    }
    Optional<CrdUpdate> update =
        before.crd(api.type()).map(crd -> CrdUpdate.plan(crd, api.crd(), comparison));
    if (obstacle().isEmpty() && update.map(CrdUpdate::differs).orElse(true)) {
      ObjectNode crd = Json.object().setAll(api.crd());
      update.ifPresent(planned -> crd.set("spec", planned.spec()));
      writes.add(ProposedWrite.edit(ObjectRef.of(Crds.TYPE, crd), crd, false, change));
    }
    return writes;
  }

  private boolean differsOutsideRevision(Api old) {
    return !FieldChange.between(behaviour(old), behaviour(api)).isEmpty();
  }

  Change change(Action action, String reason, List<FieldChange> fields) {
    return Change.toDefinition(action, api.name(), api.type().kind(), reason, fields);
  }

  /** Whether the controller would refuse the edit until an annotation allows it. */
  boolean lacksAnnotation() {
    return !breakingChanges().isEmpty()
        && before.crd(api.type()).stream()
            .map(crd -> CrdUpdate.plan(crd, api.crd(), comparison).consent())
            .noneMatch(consent -> consent.isGivenBy(Metadata.of(api.definition())));
  }

  /** Whether the edit would reach the instances that exist through a rollout. */
  boolean startsRollout() {
    return RolloutPolicy.in(api.definition().path("spec")).isPresent()
        && running().isPresent()
        && isNewSpec();
  }

  /** Whether the edit would issue a revision that only reaches the instances that ask for it. */
  boolean awaitsManualMoves() {
    return RolloutPolicy.isManual(api.definition().path("spec")) && isNewSpec();
  }

  /** Why the API server would refuse the edited definition itself, whatever its annotations. */
  Optional<String> immutableChange() {
    ResourceType old = running().filter(one -> one.name().equals(api.name())).orElse(api).type();
    if (!old.kind().version().equals(api.version())
        && !lists(api, old.kind().version())
        && running().filter(one -> lists(one, api.version())).isEmpty()) {
      return Optional.of(
          "spec.schema.apiVersion is immutable, unless previousVersions lists the version that it had");
    }
    if (!old.plural().equals(api.type().plural())
        && Stream.of(running().orElse(api), api)
            .allMatch(side -> side.definition().at("/spec/schema/plural").isString())) {
      return Optional.of("spec.schema.plural is immutable");
    }
    return old.namespaced() == api.type().namespaced()
        ? Optional.empty()
        : Optional.of("spec.schema.scope is immutable");
  }

  /** Why the API server or the controller would refuse the definition, whatever its annotations. */
  Optional<String> obstacle() {
    return immutableChange()
        .or(() -> before.obstacleTo(api))
        .or(() -> versionChange().flatMap(this::refusalOf).map(VersionChange.Refusal::message));
  }

  /** A refusal that the controller lifts by itself only delays the edit. */
  private Optional<VersionChange.Refusal> refusalOf(VersionChange change) {
    return before
        .refusalOf(change, api.groupKind(), edited, editedGraphs)
        .or(change::refusal)
        .filter(refusal -> !refusal.isPending());
  }

  /** What the edit does to the version of an instance that exists. */
  List<String> notesOn(ObjectNode stored) {
    return versionChange()
        .map(change -> new VersionDiff(change).notesOn(stored, api.versions()))
        .orElse(List.of());
  }

  private Optional<VersionChange> versionChange() {
    return before.crd(api.type()).map(crd -> VersionChange.of(crd, api.crd()));
  }

  private static boolean lists(Api api, String previous) {
    return new CrdVersions(api.crd()).previous().contains(previous);
  }

  private Optional<Api> running() {
    return before.api(api.groupKind());
  }

  private List<String> breakingChanges() {
    return before
        .crd(api.type())
        .map(
            crd ->
                CrdUpdate.plan(crd, api.crd(), comparison)
                    .needingAnnotation(isNewSpec() || hasNewImports()))
        .orElse(List.of());
  }

  /** With the same spec, the fields can differ only by another definition's that it uses. */
  private boolean hasNewImports() {
    String fields = "/spec/versions/0/schema/openAPIV3Schema/properties/spec";
    return running().stream()
        .anyMatch(old -> !Json.same(old.crd().at(fields), api.crd().at(fields)));
  }

  private boolean isNewSpec() {
    String hash = SpecHash.of(api.definition().path("spec"));
    return running().stream()
        .noneMatch(old -> SpecHash.of(old.definition().path("spec")).equals(hash));
  }

  private static boolean changesDefault(FieldChange field) {
    return field.path().toString().endsWith(".default") && !field.before().isMissingNode();
  }

  List<FieldChange> editsSince(Api old, Set<String> reached) {
    var fields = new ArrayList<>(FieldChange.between(behaviour(old), behaviour(api)));
    Stream.concat(old.graph().nodes().stream(), api.graph().nodes().stream())
        .filter(node -> node.form() != Node.Form.NESTED)
        .map(Node::id)
        .distinct()
        .map(id -> resource(id, old, reached.contains(id) && !isDef(id, old)))
        .forEach(fields::addAll);
    return fields;
  }

  /** A CRD's spec, with the fields of an instance at the top and at their own paths. */
  private static JsonNode outline(JsonNode spec) {
    JsonNode version = spec.path("versions").path(0);
    ObjectNode outline = (ObjectNode) flattened(version.at("/schema/openAPIV3Schema"));
    JsonNode rules = outline.remove(InstanceRules.KEYWORD);
    if (rules != null) {
      ObjectNode validations = outline.putObject("validations");
      rules.forEach(rule -> validations.set(InstanceRules.asWritten(rule), rule.path("message")));
    }
    outline.set("version", version.path("name"));
    version
        .optional("additionalPrinterColumns")
        .ifPresent(columns -> outline.set("additionalPrinterColumns", columns));
    outline.set("names", spec.path("names"));
    return outline.set("scope", spec.path("scope"));
  }

  private static JsonNode flattened(JsonNode schema) {
    ObjectNode flat = Json.object();
    schema.forEachEntry(flat::set);
    flat.remove("properties");
    // A field may be called `type` too.
    schema
        .path("properties")
        .forEachEntry(
            (name, field) ->
                flat.set(schema.has(name) ? "properties." + name : name, flattened(field)));
    return flat;
  }

  /** The fields of a definition that matter, though no child shows them. */
  private static JsonNode behaviour(Api api) {
    JsonNode spec = api.definition().path("spec");
    ObjectNode behaviour = Json.object();
    for (String field : List.of(AccountFields.NAME, AccountFields.NAMESPACE, RolloutPolicy.FIELD)) {
      spec.optional(field).ifPresent(value -> behaviour.set(field, value));
    }
    behaviour.putObject("schema").set("status", spec.at("/schema/status"));
    return behaviour;
  }

  /** No child shows a def, so an edit of one is always listed. */
  private boolean isDef(String id, Api old) {
    return Stream.of(old, api).flatMap(side -> side.node(id).stream()).anyMatch(Node::isDef);
  }

  private static boolean isOrFeedsSecret(String id, Api api) {
    var feeding = new HashSet<String>();
    var found = new HashSet<String>();
    for (Node node : api.graph().nodes().reversed()) {
      if (node.type().isSecret()
          || (node.hasComputedKind() && node.holdsSecret())
          || (Redactor.mayMakeGraph(node)
              && Redactor.mayNameSecret(api.pathOf(node).in(api.definition())))
          || (node.isDef() && feeding.contains(node.id()))) {
        found.add(node.id());
        feeding.addAll(node.dependencies());
      }
    }
    return found.contains(id);
  }

  private List<FieldChange> resource(String id, Api old, boolean isReached) {
    if (isReached && (old.node(id).isEmpty() || api.node(id).isEmpty())) {
      return List.of();
    }
    boolean isSecret = isOrFeedsSecret(id, old) || isOrFeedsSecret(id, api);
    var fields = new ArrayList<FieldChange>();
    for (FieldChange change :
        FieldChange.between(written(id, old, isReached), written(id, api, isReached))) {
      FieldPath at = change.path();
      var field =
          new FieldChange(
              FieldPath.of(api.isGraphKind() ? "nodes" : "resources", id).resolve(at),
              change.before(),
              change.after());
      boolean isContent =
          at.isRoot()
              || at.startsWith(FieldPath.of("template"))
              || Stream.of("def", "patch", "graph").map(FieldPath::of).anyMatch(at::startsWith);
      fields.add(isSecret && isContent ? Redactor.knowing(List.of()).mask(field, true) : field);
    }
    return fields;
  }

  private static JsonNode written(String id, Api api, boolean onlyPolicies) {
    return api.node(id)
        .map(node -> (ObjectNode) api.pathOf(node).in(api.definition()).deepCopy())
        .<JsonNode>map(resource -> onlyPolicies ? policiesOf(resource) : resource)
        .orElse(Json.NODES.missingNode());
  }

  private static ObjectNode policiesOf(ObjectNode resource) {
    if (resource.at("/externalRef/optional").booleanValue(false)) {
      resource.put("optional", true);
    }
    return resource.retain(
        "readyWhen",
        "readiness",
        "failWhen",
        "dependsOn",
        "optional",
        "deferSchemaResolution",
        "adoptionPolicy",
        "updatePolicy",
        "deletionPolicy",
        "prunePolicy",
        "generate",
        "ignoreFields");
  }
}
