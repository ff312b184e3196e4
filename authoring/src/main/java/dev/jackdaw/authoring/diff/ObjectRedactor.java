package dev.jackdaw.authoring.diff;

import dev.jackdaw.authoring.workspace.Graphs;
import dev.jackdaw.core.child.AcceptedSpec;
import dev.jackdaw.core.child.ManagedFields;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.plan.SecretValues;
import dev.jackdaw.core.schema.ApiKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Masks whole live objects, by the rules with which a diff masks their changes. */
public final class ObjectRedactor {
  static final List<FieldPath> SECRET_FIELDS =
      List.of(FieldPath.of("data"), FieldPath.of("stringData"));

  private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
  private static final FieldPath ANNOTATIONS = FieldPath.of("metadata", "annotations");
  private static final Set<String> STRUCTURE = Set.of("apiVersion", "kind", "metadata", "status");

  /** The fields of a status that hold one word or a time, and so quote nothing. */
  private static final Pattern ONE_WORD =
      Pattern.compile("type|status|reason|phase|state|\\w+Time");

  private final Redactor redactor;

  /** The values are masked wherever they appear. */
  public ObjectRedactor(SecretValues known) {
    redactor = Redactor.knowing(List.of(known));
  }

  /** Where an object of the resource may hold a Secret's value. */
  public static List<FieldPath> placesInChild(Plan plan, String id, boolean isFedSecret) {
    return new Redactor(List.of(plan), isFedSecret, List.of()).secretPlaces(Set.of(id), true);
  }

  /** The fields of an instance's status that are computed from a resource that may hold one. */
  public static List<FieldPath> placesInStatus(Graph graph, boolean isFedSecret) {
    Predicate<String> mayBeSecret =
        name -> isFedSecret || graph.node(name).filter(Node::holdsSecret).isPresent();
    return graph.status().computedFields().stream()
        .filter(field -> field.expression().references().stream().anyMatch(mayBeSecret))
        .map(field -> FieldPath.of("status").resolve(field.path()))
        .toList();
  }

  /** All that an author can fill in, for an object whose values cannot be traced. */
  public static List<FieldPath> everyPlaceIn(JsonNode object) {
    return Stream.concat(
            object.propertyNames().stream()
                .filter(key -> !STRUCTURE.contains(key))
                .map(FieldPath::of),
            Stream.of(FieldPath.of("metadata", "labels")))
        .toList();
  }

  /** All of a status but its conditions, for an XR, whose functions may write anything there. */
  public static List<FieldPath> everyPlaceInStatus(JsonNode object) {
    return object.path("status").propertyNames().stream()
        .filter(key -> !key.equals("conditions"))
        .map(key -> FieldPath.of("status", key))
        .toList();
  }

  /** Where the object is a Secret, or wraps one to be applied to another cluster. */
  public static List<FieldPath> secretsIn(JsonNode object) {
    var found = new ArrayList<FieldPath>();
    findSecrets(object, FieldPath.ROOT, found);
    return found;
  }

  private static void findSecrets(JsonNode value, FieldPath at, List<FieldPath> found) {
    boolean isManifest = value.has("data") || value.has("stringData") || at.isRoot();
    if (isManifest && ApiKind.of(value).isSecret()) {
      found.add(at);
      return;
    }
    value.forEachEntry((key, inner) -> findSecrets(inner, at.key(key), found));
    for (int i = 0; value.isArray() && i < value.size(); i++) {
      findSecrets(value.path(i), at.index(i), found);
    }
  }

  public String mask(String text) {
    return redactor.mask(text);
  }

  /**
   * A copy without the records of who wrote what, and with every value at these places masked.
   * Annotations often hold a copy of their object, so they are masked if anything else is.
   *
   * @param mayEcho whether the text in its status may quote those values
   */
  public JsonNode mask(ObjectNode object, List<FieldPath> places, boolean mayEcho) {
    var secret = new ArrayList<>(places);
    secretsIn(object).forEach(at -> SECRET_FIELDS.forEach(field -> secret.add(at.resolve(field))));
    if (Graphs.isGraph(object) && Redactor.mayNameSecret(object.path("spec"))) {
      secret.add(FieldPath.of("spec", "nodes"));
    }
    // A Graph's status holds its last accepted spec, which may be any earlier one.
    if (Graphs.isGraph(object)) {
      secret.add(FieldPath.of("status", AcceptedSpec.FIELD));
    }
    if (!secret.isEmpty()) {
      secret.add(ANNOTATIONS);
    }
    ObjectNode copy = ManagedFields.without(object).deepCopy();
    if (ANNOTATIONS.in(copy) instanceof ObjectNode annotations) {
      annotations.remove(LAST_APPLIED);
    }
    if (mayEcho && copy.has("status")) {
      copy.set("status", withoutProse("", copy.path("status")));
    }
    secret.forEach(place -> maskAt(copy, Redactor.keysOf(place)));
    return redactor.mask(copy, false);
  }

  /** The keys lead through every item of a list on their way. */
  private void maskAt(JsonNode value, List<FieldPath.Step> keys) {
    if (value.isArray()) {
      value.forEach(item -> maskAt(item, keys));
    } else if (value instanceof ObjectNode fields && keys.isEmpty()) {
      fields.setAll((ObjectNode) redactor.mask(fields, true));
    } else if (value instanceof ObjectNode fields
        && keys.getFirst() instanceof FieldPath.Key(var key)
        && fields.has(key)) {
      if (keys.size() == 1) {
        fields.set(key, redactor.mask(fields.path(key), true));
      } else {
        maskAt(fields.path(key), keys.subList(1, keys.size()));
      }
    }
  }

  private JsonNode withoutProse(String key, JsonNode value) {
    if (value.isObject()) {
      ObjectNode masked = Json.object();
      value.forEachEntry((name, inner) -> masked.set(name, withoutProse(name, inner)));
      return masked;
    }
    if (value.isArray()) {
      return Json.array().addAll(value.valueStream().map(item -> withoutProse(key, item)).toList());
    }
    return redactor.mask(value, value.isString() && !ONE_WORD.matcher(key).matches());
  }
}
