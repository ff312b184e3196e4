package dev.jackdaw.e2e;

import dev.jackdaw.core.child.ApplySetLabels;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.GraphMarks;
import dev.jackdaw.core.prune.Hold;
import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.core.simulate.SimulatedObject;
import dev.jackdaw.core.status.ResourcesMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What {@code diff} said, beside what then happened. What happened is read from the objects alone.
 *
 * @param settled the objects as the controller had left them
 * @param before the objects as {@code diff} saw them, which may have drifted since
 * @param rejected the applied objects that the API server did not take
 */
record ContractComparison(
    JsonNode prediction,
    Map<String, ObjectNode> settled,
    Map<String, ObjectNode> before,
    Map<String, ObjectNode> after,
    Set<String> rejected) {

  private static final String SET_ID = "applyset.kubernetes.io/id";

  /** The labels and annotations that the controller and Kubernetes keep on a child. */
  private static final Pattern BOOKKEEPING =
      Pattern.compile("([a-z.]*(kro\\.run|kubernetes\\.io|crossplane\\.io)|jackdaw\\.dev)/.*");

  /** One change that {@code diff} predicts, for one object or for a whole instance. */
  private record Predicted(JsonNode change, String instance, Optional<String> object) {
    String action() {
      return (change.path("held").asBoolean(false) ? "hold " : "")
          + Json.text(change.path("action"));
    }

    Optional<String> write() {
      return action().equals("invalid")
          ? Optional.of("invalid " + instance)
          : object.filter(_ -> !action().equals("wait")).map(key -> action() + " " + key);
    }

    boolean says(String words) {
      return Json.text(change.path("reason")).contains(words);
    }
  }

  /** Each names an object or an instance. */
  List<String> disagreements() {
    var found = new ArrayList<String>();
    Set<String> happened = happened();
    var unforeseen = new TreeSet<>(happened);
    Set<String> restarted = heldByRestart();
    for (Predicted one : predicted()) {
      if (restarted.contains(one.instance())
          && !one.write().filter(happened::contains).isPresent()) {
        one.object().ifPresent(key -> unforeseen.remove("hold replace " + key));
        continue;
      }
      if (one.action().equals("define")) {
        continue; // The edit of a Graph itself, which the test makes.
      }
      boolean isActive = stateOf(one.instance()).equals("ACTIVE");
      if (one.write().isEmpty()) {
        boolean isWrong =
            one.action().equals("wait") ? isActive : !stateOf(one.instance()).equals("ERROR");
        if (isWrong) {
          found.add(
              "diff said %s, but %s is %s"
                  .formatted(one.change(), one.instance(), stateOf(one.instance())));
        }
      } else if (happened.contains(one.write().get())) {
        unforeseen.remove(one.write().get());
        found.addAll(fieldDisagreements(one));
      } else if (isRepairOfDrift(one)) {
        unforeseen.remove("relabel " + one.object().orElseThrow());
        found.addAll(fieldDisagreements(one));
      } else if (!isRightlyDeferred(one) && !isWithheldFailure(one)) {
        found.add("diff said `%s`, but the controller did not".formatted(one.write().get()));
      }
    }
    for (JsonNode change : prediction.path("changes")) {
      if (Json.text(change.path("action")).equals("break")
          && Json.text(change.path("reason")).contains("refuse")) {
        unforeseen.remove(
            "invalid ResourceGraphDefinition " + Json.text(change.path("definition")));
      }
    }
    after.forEach(
        (key, instance) ->
            withheldFailuresOf(instance).stream()
                .filter(id -> predictionsFor(key, id).noneMatch(one -> one.action().equals("fail")))
                .forEach(id -> unforeseen.add("fail resource %s of %s".formatted(id, key))));
    unforeseen.forEach(write -> found.add("diff did not say `%s`".formatted(write)));
    return found;
  }

  /**
   * The instances with a replacement that {@code diff} said a restart would hold, as this one has.
   * The rest of what it said of them is for a controller that has not restarted, and may not come.
   */
  Set<String> heldByRestart() {
    return predicted().stream()
        .filter(one -> one.says("if the controller has restarted"))
        .filter(one -> happened().contains("hold replace " + one.object().orElseThrow()))
        .map(Predicted::instance)
        .collect(Collectors.toSet());
  }

  /** {@code diff} may say that a removal comes later, if what it names as the cause is so. */
  private boolean isRightlyDeferred(Predicted one) {
    ObjectNode instance = after.getOrDefault(one.instance(), Json.object());
    String id = Metadata.of(instance).label(SET_ID);
    return (one.says("once nothing waits") && !stateOf(one.instance()).equals("ACTIVE"))
        || (one.says("once the objects that are being deleted have gone")
            && after.values().stream()
                .anyMatch(
                    other -> ownerOf(other).equals(id) && Metadata.of(other).isTerminating()));
  }

  /** A refusal that may quote a Secret does not name its object, so its resource must do. */
  private boolean isWithheldFailure(Predicted one) {
    return one.action().equals("fail")
        && withheldFailuresOf(after.getOrDefault(one.instance(), Json.object()))
            .contains(Json.text(one.change().path("resource")))
        && editedFields(one.object().orElseThrow()).isEmpty();
  }

  private static List<String> withheldFailuresOf(JsonNode instance) {
    return ResourcesMessage.parse(resourcesMessageOf(instance)).failures().entrySet().stream()
        .filter(failure -> failure.getValue().contains("withheld"))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** For a reader. */
  Stream<String> predictionsFor(String instance) {
    return predicted().stream()
        .filter(one -> one.instance().equals(instance))
        .map(
            one ->
                "%s %s %s %s"
                    .formatted(
                        one.action(),
                        one.object().orElse(Json.text(one.change().path("resource"))),
                        one.change().path("reason"),
                        one.change().path("fields")));
  }

  private Stream<Predicted> predictionsFor(String instance, String resource) {
    return predicted().stream()
        .filter(one -> one.instance().equals(instance))
        .filter(one -> Json.text(one.change().path("resource")).equals(resource));
  }

  private List<Predicted> predicted() {
    var all = new ArrayList<Predicted>();
    for (JsonNode change : prediction.path("changes")) {
      for (JsonNode target : change.path("targets")) {
        all.add(
            new Predicted(
                change,
                keyOf(target.path("instance")),
                target.optional("object").map(ContractComparison::keyOf)));
      }
    }
    return all;
  }

  private static String keyOf(JsonNode address) {
    return Json.text(address.path("kind")) + " " + Json.text(address.path("name"));
  }

  private String stateOf(String instance) {
    JsonNode owner = after.getOrDefault(instance, Json.object());
    if (!instance.startsWith("Graph ")) {
      return Json.text(owner.at("/status/state"));
    }
    // A Graph has no state, so its conditions are put in an instance's terms.
    String reason = Json.text(conditionOf(owner, "Ready").path("reason"));
    return reason.equals("Ready") ? "ACTIVE" : reason.endsWith("Failed") ? "ERROR" : "IN_PROGRESS";
  }

  Set<String> happened() {
    var writes = new TreeSet<String>();
    rejected.forEach(key -> writes.add("invalid " + key));
    Stream.concat(before.keySet().stream(), after.keySet().stream())
        .forEach(key -> writeTo(key).ifPresent(action -> writes.add(action + " " + key)));
    after.forEach(
        (key, owner) -> {
          List<Hold> earlier = holdsOn(before.getOrDefault(key, Json.object()));
          for (Hold hold : holdsOn(owner)) {
            if (earlier.stream()
                .noneMatch(old -> old.uid().equals(hold.uid()) && old.reason() == hold.reason())) {
              writes.add(
                  "hold %s %s %s"
                      .formatted(
                          hold.reason() == Hold.Reason.PRUNE ? "delete" : "replace",
                          hold.object().type().kind().kind(),
                          hold.object().name()));
            }
          }
        });
    return writes;
  }

  private static List<Hold> holdsOn(JsonNode owner) {
    return Holds.on(Metadata.of(owner)).pending().stream()
        .filter(hold -> Set.of(Hold.Reason.PRUNE, Hold.Reason.REPLACE).contains(hold.reason()))
        .toList();
  }

  private Optional<String> writeTo(String key) {
    ObjectNode was = before.get(key);
    ObjectNode now = after.get(key);
    boolean wasThere = was != null && !Metadata.of(was).isTerminating();
    if (now == null || Metadata.of(now).isTerminating()) {
      if (wasThere) {
        return Optional.of("delete");
      }
      return now != null && ownerOf(now).isEmpty() ? refusalOf(now) : Optional.empty();
    }
    if (!wasThere) {
      return Optional.of("create").filter(_ -> !ownerOf(now).isEmpty());
    }
    if (!Metadata.of(was).uid().equals(Metadata.of(now).uid())) {
      return Optional.of("replace");
    }
    if (!ownerOf(was).equals(ownerOf(now))) {
      return Optional.of(ownerOf(now).isEmpty() ? "release" : "adopt");
    }
    if (!ownerOf(now).isEmpty() && !editedFields(key).isEmpty()) {
      return Optional.of("update");
    }
    if ((isPatched(was) || isPatched(now)) && !changedFields(key).isEmpty()) {
      return Optional.of("patch");
    }
    Optional<String> refusal = refusalOf(now);
    if (refusal.isPresent() || ownerOf(now).isEmpty()) {
      return refusal;
    }
    return Optional.of("relabel").filter(_ -> !bookkeeping(was).equals(bookkeeping(now)));
  }

  /** A write that was refused leaves no trace but its object's name in an instance's status. */
  private Optional<String> refusalOf(ObjectNode object) {
    Pattern name =
        Pattern.compile(
            "%s\\S* (\\S+/|\")%s(?![\\w-]| will be created| waits for)"
                .formatted(Json.text(object.path("kind")), Metadata.of(object).name()));
    return after.values().stream()
        .flatMap(
            one -> ResourcesMessage.parse(resourcesMessageOf(one)).failures().values().stream())
        .flatMap(failure -> name.matcher(failure).results())
        .findFirst()
        // The API server puts the name in quotes, and the controller puts a namespace before it.
        .map(found -> found.group(1).equals("\"") ? "fail" : "refuse");
  }

  private static String resourcesMessageOf(JsonNode instance) {
    return Json.text(conditionOf(instance, "ResourcesReady", "ResourcesConverged").path("message"));
  }

  private static JsonNode conditionOf(JsonNode owner, String... types) {
    return owner
        .at("/status/conditions")
        .valueStream()
        .filter(one -> List.of(types).contains(Json.text(one.path("type"))))
        .findFirst()
        .orElse(Json.object());
  }

  private static boolean isPatched(JsonNode object) {
    return object
        .at("/metadata/managedFields")
        .valueStream()
        .anyMatch(entry -> Json.text(entry.path("manager")).startsWith("kro-graphengine.patch."));
  }

  private static String ownerOf(JsonNode object) {
    Metadata metadata = Metadata.of(object);
    return metadata.label(ApplySetLabels.PART_OF)
        + metadata.label(GraphMarks.OWNER)
        + metadata.controllerUid();
  }

  /** The new value of each field that changed. */
  private Map<String, JsonNode> changedFields(String key) {
    Map<String, JsonNode> was = contentOf(before.get(key));
    Map<String, JsonNode> now = contentOf(after.get(key));
    var changed = new TreeMap<String, JsonNode>();
    Stream.concat(was.keySet().stream(), now.keySet().stream())
        .filter(path -> !Objects.equals(now.get(path), was.get(path)))
        .forEach(path -> changed.put(path, now.getOrDefault(path, Json.NODES.missingNode())));
    return changed;
  }

  /** The same, less the repairs of drift, which {@code diff} need not show. */
  private Map<String, JsonNode> editedFields(String key) {
    Map<String, JsonNode> changed = changedFields(key);
    if (settled.containsKey(key) && !ownerOf(settled.get(key)).isEmpty()) {
      Map<String, JsonNode> undrifted = contentOf(settled.get(key));
      changed.entrySet().removeIf(field -> field.getValue().equals(undrifted.get(field.getKey())));
    }
    return changed;
  }

  private boolean isRepairOfDrift(Predicted one) {
    return one.action().equals("update")
        && one.object()
            .filter(key -> before.containsKey(key) && after.containsKey(key))
            .filter(key -> !changedFields(key).isEmpty() && editedFields(key).isEmpty())
            .isPresent();
  }

  /** The fields that {@code diff} shows must be those that change, with the same new values. */
  private List<String> fieldDisagreements(Predicted one) {
    // For a patch that is withdrawn, no fields are shown.
    if (!Set.of("update", "adopt", "patch").contains(one.action()) || one.says("is withdrawn")) {
      return List.of();
    }
    var foreseen = new TreeMap<String, JsonNode>();
    for (JsonNode field : one.change().path("fields")) {
      String path = Json.text(field.path("path")).replaceFirst("^stringData", "data");
      var old = new TreeMap<String, JsonNode>();
      addLeaves(path, field.path("before"), old);
      old.keySet().forEach(leaf -> foreseen.put(leaf, Json.NODES.missingNode()));
      addLeaves(path, withRealUid(field.path("after"), one.instance()), foreseen);
    }
    String key = one.object().orElseThrow();
    Map<String, JsonNode> changed = changedFields(key);
    boolean isRedacted = one.change().toString().contains("[redacted]");
    boolean agrees =
        foreseen.keySet().containsAll(editedFields(key).keySet())
            && foreseen.entrySet().stream()
                .allMatch(
                    field ->
                        changed.containsKey(field.getKey())
                            && (isRedacted
                                || Json.same(field.getValue(), changed.get(field.getKey()))));
    return agrees
        ? List.of()
        : List.of("diff said that %s gets %s, but it got %s".formatted(key, foreseen, changed));
  }

  /** {@code diff} has to make up the UID of a new instance, and must say that it has. */
  private JsonNode withRealUid(JsonNode value, String instance) {
    if (value.isMissingNode()
        || before.containsKey(instance)
        || !prediction.path("notes").toString().contains("no UID yet")) {
      return value;
    }
    ObjectNode asWritten = after.get(instance).deepCopy();
    String real = Json.text(asWritten.withObjectProperty("metadata").remove("uid"));
    String madeUp = Metadata.of(SimulatedObject.withUid(asWritten)).uid();
    return Json.parse(value.toString().replace(madeUp, real));
  }

  private static Map<String, JsonNode> contentOf(ObjectNode object) {
    var leaves = new TreeMap<String, JsonNode>();
    object.forEachEntry(
        (key, value) -> {
          if (!Set.of("metadata", "status").contains(key)) {
            addLeaves(key, value, leaves);
          }
        });
    leaves.putAll(labelsAndAnnotations(object, false));
    return leaves;
  }

  private static Map<String, JsonNode> bookkeeping(ObjectNode object) {
    return labelsAndAnnotations(object, true);
  }

  private static Map<String, JsonNode> labelsAndAnnotations(JsonNode object, boolean bookkeeping) {
    var entries = new TreeMap<String, JsonNode>();
    for (String map : List.of("labels", "annotations")) {
      object
          .path("metadata")
          .path(map)
          .forEachEntry(
              (key, value) -> {
                if (BOOKKEEPING.matcher(key).matches() == bookkeeping) {
                  entries.put(FieldPath.of("metadata", map, key).toString(), value);
                }
              });
    }
    return entries;
  }

  /** A list counts as its items, and an empty map or list as nothing. */
  private static void addLeaves(String path, JsonNode value, Map<String, JsonNode> leaves) {
    if (value.isValueNode() && !value.isNull()) {
      leaves.put(path, value);
    }
    value.forEachEntry(
        (key, inner) ->
            addLeaves(path + FieldPath.of("x", key).toString().substring(1), inner, leaves));
    for (int i = 0; value.isArray() && i < value.size(); i++) {
      addLeaves("%s[%s]".formatted(path, i), value.path(i), leaves);
    }
  }
}
