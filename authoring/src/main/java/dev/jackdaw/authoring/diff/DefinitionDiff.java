package dev.jackdaw.authoring.diff;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.core.crd.CrdUpdate;
import dev.jackdaw.core.crd.InstanceRules;
import dev.jackdaw.core.definition.AccountFields;
import dev.jackdaw.core.definition.RolloutPolicy;
import dev.jackdaw.core.definition.SpecHash;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Node;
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
final class DefinitionDiff {

  private DefinitionDiff() {}

  /** The {@code reached} resources are those whose edits show in some instance's children. */
  static List<Change> of(Api api, Baseline before, Set<String> reached) {
    Optional<String> obstacle = immutableChange(api, before).or(() -> before.obstacleTo(api));
    if (obstacle.isPresent()) {
      return List.of(
          Change.toDefinition(
              Action.BREAK, api, "it would be refused: " + obstacle.get(), List.of()));
    }
    Optional<ObjectNode> crd = before.crd(api.type());
    if (crd.isEmpty()) {
      return List.of(Change.toDefinition(Action.DEFINE, api, "the kind is new", List.of()));
    }
    CrdUpdate update = CrdUpdate.plan(crd.get(), api.crd());
    var changes = new ArrayList<Change>();
    String consequence =
        CrdUpdate.mayBreak(Metadata.of(api.definition()))
            ? "allowed by the annotation " + CrdUpdate.ALLOW_BREAKING
            : "nothing of this definition changes until it has the annotation %s: \"true\""
                .formatted(CrdUpdate.ALLOW_BREAKING);
    for (String why : update.needingAnnotation(isNewSpec(api, before))) {
      changes.add(
          Change.toDefinition(Action.BREAK, api, why + " (" + consequence + ")", List.of()));
    }

    var fields =
        new ArrayList<>(
            FieldChange.between(outline(crd.get().path("spec")), outline(update.spec())));
    Optional<Api> running = before.api(api.groupKind());
    if (running.isPresent()) {
      Api old = running.get();
      fields.addAll(FieldChange.between(behaviour(old), behaviour(api)));
      Stream.concat(old.graph().nodes().stream(), api.graph().nodes().stream())
          .map(Node::id)
          .distinct()
          .map(id -> resource(id, old, api, reached.contains(id) && !isDef(id, old, api)))
          .forEach(fields::addAll);
    }
    if (!fields.isEmpty()) {
      boolean redefaults =
          fields.stream()
              .anyMatch(
                  field ->
                      field.path().toString().endsWith(".default")
                          && !field.before().isMissingNode());
      changes.add(
          Change.toDefinition(
              Action.DEFINE,
              api,
              redefaults
                  ? "an instance keeps a default that it has stored. One that has not been written since the field was added gets the new one"
                  : "",
              fields));
    }
    return changes;
  }

  /** Whether the controller would refuse the edit until an annotation allows it. */
  static boolean lacksAnnotation(Api api, Baseline before) {
    Optional<ObjectNode> crd = before.crd(api.type());
    return crd.isPresent()
        && !CrdUpdate.mayBreak(Metadata.of(api.definition()))
        && !CrdUpdate.plan(crd.get(), api.crd())
            .needingAnnotation(isNewSpec(api, before))
            .isEmpty();
  }

  private static boolean isNewSpec(Api api, Baseline before) {
    String hash = SpecHash.of(api.definition().path("spec"));
    return before.api(api.groupKind()).stream()
        .noneMatch(old -> SpecHash.of(old.definition().path("spec")).equals(hash));
  }

  /** Why the API server would refuse the edited definition itself, whatever its annotations. */
  static Optional<String> immutableChange(Api api, Baseline before) {
    Optional<Api> old = before.api(api.groupKind()).filter(one -> one.name().equals(api.name()));
    if (old.isEmpty()) {
      return Optional.empty();
    }
    if (!old.get().type().kind().version().equals(api.type().kind().version())) {
      return Optional.of("spec.schema.apiVersion is immutable");
    }
    return old.get().type().namespaced() == api.type().namespaced()
        ? Optional.empty()
        : Optional.of("spec.schema.scope is immutable");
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
    schema.forEachEntry((keyword, value) -> flat.set(keyword, value));
    flat.remove("properties");
    // A field may be called `type` too.
    schema
        .path("properties")
        .forEachEntry(
            (name, field) ->
                flat.set(schema.has(name) ? "properties." + name : name, flattened(field)));
    return flat;
  }

  /** What matters though no child shows it. */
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
  private static boolean isDef(String id, Api old, Api api) {
    return Stream.of(old, api).flatMap(side -> side.node(id).stream()).anyMatch(Node::isDef);
  }

  private static boolean isOrFeedsSecret(String id, Api api) {
    var feeding = new HashSet<String>();
    var found = new HashSet<String>();
    for (Node node : api.graph().nodes().reversed()) {
      if (node.type().isSecret() || (node.isDef() && feeding.contains(node.id()))) {
        found.add(node.id());
        feeding.addAll(node.dependencies());
      }
    }
    return found.contains(id);
  }

  private static List<FieldChange> resource(String id, Api old, Api api, boolean isReached) {
    if (isReached && (old.node(id).isEmpty() || api.node(id).isEmpty())) {
      return List.of();
    }
    boolean isSecret = isOrFeedsSecret(id, old) || isOrFeedsSecret(id, api);
    return FieldChange.between(written(id, old, isReached), written(id, api, isReached)).stream()
        .map(
            change -> {
              FieldPath path = FieldPath.of("resources", id).resolve(change.path());
              return isSecret
                      && (change.path().isRoot()
                          || change.path().startsWith(FieldPath.of("template"))
                          || change.path().startsWith(FieldPath.of("def")))
                  ? new FieldChange(
                      path, Redactor.redacted(change.before()), Redactor.redacted(change.after()))
                  : new FieldChange(path, change.before(), change.after());
            })
        .toList();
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
        "dependsOn",
        "optional",
        "adoptionPolicy",
        "updatePolicy",
        "deletionPolicy",
        "prunePolicy",
        "ignoreFields");
  }
}
