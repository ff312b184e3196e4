package dev.jackdaw.e2e.faults;

import static java.util.stream.Collectors.joining;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Compares the cluster at rest with the model. */
final class Convergence {
  private static final String PART_OF = "applyset.kubernetes.io/part-of";

  private final Model model;
  private final Map<Key, Metadata> strangers;
  private final Map<Key, JsonNode> cluster;
  private final List<Violation> found = new ArrayList<>();

  private Convergence(Model model, Map<Key, Metadata> strangers, Map<Key, JsonNode> cluster) {
    this.model = model;
    this.strangers = strangers;
    this.cluster = cluster;
  }

  /** The gravest first. */
  static List<Violation> violations(
      Model model, Map<Key, Metadata> strangers, Map<Key, JsonNode> cluster) {
    var check = new Convergence(model, strangers, cluster);
    strangers.forEach(check::stranger);
    Kind.INSTANCES.forEach(kind -> check.definition(Key.definitionOf(kind)));
    Model.INSTANCES.forEach(check::instance);
    cluster.keySet().stream()
        .filter(key -> Kind.CHILDREN.contains(key.kind()) && !strangers.containsKey(key))
        .forEach(check::accountFor);
    check.found.sort(Comparator.comparing(violation -> violation.rule));
    return check.found;
  }

  private void stranger(Key key, Metadata made) {
    if (!cluster.containsKey(key)
        || !Metadata.of(cluster.get(key)).resourceVersion().equals(made.resourceVersion())) {
      found.add(new Violation(Violation.Rule.SPARES_STRANGERS, key + " is not as it was made"));
    }
  }

  private void definition(Key key) {
    if (expect(key, "existence", cluster.containsKey(key), true)) {
      ready(key, "True");
    }
  }

  private void instance(Key key) {
    boolean wanted = model.spec(key).isPresent();
    if (!expect(key, "existence", cluster.containsKey(key), wanted) || !wanted) {
      return;
    }
    JsonNode instance = cluster.get(key);
    List<Child> children = model.children(key);
    children.stream()
        .filter(child -> !isHeldUp(child, children))
        .forEach(child -> child(child, Metadata.of(instance)));
    if (isObstructed(key)) {
      String message = Json.text(ready(key, "False").path("message"));
      expect(
          key,
          "naming a stranger in \"%s\"".formatted(message),
          message.contains("already exists"),
          true);
      return;
    }
    ready(key, "True");
    expect(key, "state", Json.text(instance.at("/status/state")), "ACTIVE");
    expect(key, "status.base", Json.text(instance.at("/status/base")), uidOf(children.getFirst()));
    inventory(
        key,
        "contains-group-kinds",
        children.stream().map(child -> child.key().kind().groupKind()));
    inventory(
        key,
        "additional-namespaces",
        children.stream().map(child -> child.key().namespace()).filter(Key.AWAY::contains));
  }

  private void inventory(Key instance, String list, Stream<String> entries) {
    String listed = Metadata.of(cluster.get(instance)).annotation("applyset.kubernetes.io/" + list);
    expect(instance, list, listed, entries.distinct().sorted().collect(joining(",")));
  }

  private JsonNode ready(Key key, String status) {
    JsonNode object = cluster.get(key);
    JsonNode ready =
        object
            .at("/status/conditions")
            .valueStream()
            .filter(condition -> Json.text(condition.path("type")).equals("Ready"))
            .findFirst()
            .orElse(Json.object());
    expect(
        key,
        "Ready (%s)".formatted(Json.text(ready.path("message"))),
        Json.text(ready.path("status")),
        status);
    expect(
        key,
        "observedGeneration",
        ready.path("observedGeneration").asLong(0),
        Metadata.of(object).generation());
    return ready;
  }

  private void child(Child child, Metadata instance) {
    Key key = child.key();
    if (!expect(key, "existence", cluster.containsKey(key), true)) {
      return;
    }
    var content = new TreeMap<>(child.content());
    child.parent().ifPresent(parent -> content.put("parent", uidOf(parent)));
    Map<String, String> live = key.kind().contentOf(cluster.get(key));
    // Any value will do here. Whether one was reset shows in the events.
    content.computeIfPresent(Blueprint.KNOB, live::getOrDefault);
    Metadata metadata = Metadata.of(cluster.get(key));
    expect(key, "content", live, content);
    expect(key, "part-of", metadata.label(PART_OF), instance.label("applyset.kubernetes.io/id"));
    expect(key, "instance-id", metadata.label("kro.run/instance-id"), instance.uid());
    expect(key, "node-id", metadata.label("kro.run/node-id"), child.node());
  }

  /** An obstructed instance may put off pruning, so its leftovers are judged once it is free. */
  private void accountFor(Key key) {
    boolean accounted =
        Model.instanceOf(key)
            .filter(
                instance ->
                    isObstructed(instance)
                        || model.children(instance).stream()
                            .anyMatch(child -> child.key().equals(key)))
            .isPresent();
    boolean released =
        Blueprint.isKept(key) && !Metadata.of(cluster.get(key)).labels().has(PART_OF);
    if (!accounted && !released) {
      found.add(new Violation(Violation.Rule.LEAKS_NOTHING, key + ", which no instance wants"));
    }
  }

  private boolean isObstructed(Key instance) {
    return model.children(instance).stream().anyMatch(child -> strangers.containsKey(child.key()));
  }

  /** A stranger fails a whole node, and the nodes that depend on it wait. */
  private boolean isHeldUp(Child child, List<Child> all) {
    return all.stream()
            .anyMatch(
                other -> other.node().equals(child.node()) && strangers.containsKey(other.key()))
        || child.parent().filter(parent -> isHeldUp(parent, all)).isPresent();
  }

  private String uidOf(Child child) {
    return Metadata.of(cluster.getOrDefault(child.key(), Json.object())).uid();
  }

  private boolean expect(Key key, String what, Object actual, Object expected) {
    boolean met = actual.equals(expected);
    if (!met) {
      found.add(
          new Violation(
              Violation.Rule.CONVERGES,
              "%s: %s is %s, not %s".formatted(key, what, actual, expected)));
    }
    return met;
  }
}
