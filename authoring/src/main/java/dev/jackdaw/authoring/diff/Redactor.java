package dev.jackdaw.authoring.diff;

import dev.jackdaw.authoring.workspace.Graphs;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Template;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.plan.SecretValues;
import dev.jackdaw.core.simulate.FieldChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Masks what may be a Secret's value, or be computed from one, in either of two plans.
 *
 * @param isFedSecret whether the instance's own spec may hold such a value
 */
record Redactor(List<Plan> plans, boolean isFedSecret, List<SecretValues> values) {
  static Redactor of(List<Plan> plans, boolean isFedSecret) {
    return new Redactor(
        plans,
        isFedSecret,
        plans.stream().map(plan -> SecretValues.in(plan.graph(), plan.observed()::get)).toList());
  }

  /** For use where there is no plan to trace a value by. */
  static Redactor knowing(List<SecretValues> values) {
    return new Redactor(List.of(), false, values);
  }

  String mask(String text) {
    String masked = text;
    for (SecretValues known : values) {
      masked = known.mask(masked);
    }
    return masked;
  }

  /**
   * The changes to a resource's object.
   *
   * @param ids the resource's, in either plan
   * @param traceable whether the old values were rendered by one of the plans
   */
  List<FieldChange> mask(List<FieldChange> changes, Set<String> ids, boolean traceable) {
    List<List<FieldPath.Step>> secret =
        secretPlaces(ids, traceable).stream().map(Redactor::keysOf).toList();
    return changes.stream()
        .map(
            change ->
                mask(
                    change,
                    secret.stream().anyMatch(place -> overlap(place, keysOf(change.path())))))
        .toList();
  }

  /** Where the object of one of these resources may hold a Secret's value. */
  List<FieldPath> secretPlaces(Set<String> ids, boolean traceable) {
    var secret = new ArrayList<FieldPath>();
    for (Plan plan : plans) {
      for (Node node : plan.graph().nodes()) {
        if ((isFedSecret || node.holdsSecret()) && ids.contains(node.id())) {
          secretPlaces(node, plan.graph(), traceable).forEach(secret::add);
        }
        if (ids.contains(node.id()) && mayMakeGraph(node) && mayNameSecret(plan.sketch(node))) {
          secret.add(FieldPath.of("spec", "nodes"));
        }
      }
    }
    return secret;
  }

  static boolean mayMakeGraph(Node node) {
    return node.hasComputedKind() || Graphs.isKind(node.type().kind().groupKind());
  }

  /** Whether a Graph in this value may have a node that is a Secret, and so spell out its data. */
  static boolean mayNameSecret(JsonNode value) {
    return value.findValues("nodes").stream()
        .flatMap(nodes -> nodes.findValues("kind").stream())
        .map(Json::text)
        .anyMatch(kind -> kind.equals("Secret") || kind.contains("${"));
  }

  /** With {@code whole}, masks every value, and not only those that are known to be secret. */
  FieldChange mask(FieldChange change, boolean whole) {
    return new FieldChange(
        change.path(), mask(change.before(), whole), mask(change.after(), whole));
  }

  private Stream<FieldPath> secretPlaces(Node node, Graph graph, boolean traceable) {
    if (!traceable) {
      return Stream.of(FieldPath.ROOT);
    }
    // An iterator is no resource, and counts as secret, since its items may come from a Secret.
    Predicate<String> mayBeSecret =
        name ->
            isFedSecret
                || ((graph.isGraphKind() || !name.equals(Graph.INSTANCE))
                    && graph.node(name).map(Node::holdsSecret).orElse(true));
    Stream<FieldPath> computed =
        node.template().computedFields().stream()
            .filter(field -> field.expression().references().stream().anyMatch(mayBeSecret))
            .map(Template.Computed::path);
    Stream<String> fields =
        node.type().isSecret() || node.hasComputedKind()
            ? Stream.of("data", "stringData", PartialRender.ITEMS)
            : Stream.of(PartialRender.ITEMS);
    return Stream.concat(computed, fields.map(FieldPath::of));
  }

  JsonNode mask(JsonNode value, boolean whole) {
    if (value.isMissingNode()) {
      return value;
    }
    if (value.isObject()) {
      ObjectNode masked = Json.object();
      value.forEachEntry((key, inner) -> masked.set(mask(key), mask(inner, whole)));
      return masked;
    }
    if (value.isArray()) {
      return Json.array().addAll(value.valueStream().map(item -> mask(item, whole)).toList());
    }
    if (whole) {
      return Json.NODES.stringNode(SecretValues.MASK);
    }
    return value.isString() ? Json.NODES.stringNode(mask(value.stringValue())) : value;
  }

  /** Without positions, which an edit may shift. */
  static List<FieldPath.Step> keysOf(FieldPath path) {
    return path.steps().stream().filter(FieldPath.Key.class::isInstance).toList();
  }

  private static boolean overlap(List<FieldPath.Step> one, List<FieldPath.Step> other) {
    int shared = Math.min(one.size(), other.size());
    return one.subList(0, shared).equals(other.subList(0, shared));
  }
}
