package dev.jackdaw.e2e.faults;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The cluster at rest, and what the scenarios find when they compare it with their models. */
final class Findings {
  static final String PART_OF = "applyset.kubernetes.io/part-of";

  private final Map<Key, JsonNode> cluster;
  private final Ledger ledger;
  private final List<Violation> violations = new ArrayList<>();
  private final Set<Key> held = new TreeSet<>();
  private final Set<Key> leftovers = new TreeSet<>();
  private final Set<Key> litter = new TreeSet<>();

  Findings(Map<Key, JsonNode> cluster, Ledger ledger) {
    this.cluster = cluster;
    this.ledger = ledger;
  }

  /** The gravest first. */
  List<Violation> violations() {
    return violations.stream().sorted(Comparator.comparing(violation -> violation.rule)).toList();
  }

  /** Objects that wait for approval, as they should. */
  Set<Key> held() {
    return held;
  }

  /**
   * Late creates and restored objects that no owner knows of. They may remain, if users can find
   * them.
   */
  Set<Key> leftovers() {
    return leftovers;
  }

  /** What is rightly there though nobody wants it, and is for a user to remove. */
  List<JsonNode> litter() {
    return Stream.concat(leftovers.stream(), litter.stream()).map(this::get).toList();
  }

  void addLitter(Key key) {
    litter.add(key);
  }

  /** An empty object if there is none. */
  JsonNode get(Key key) {
    return cluster.getOrDefault(key, Json.object());
  }

  /** Adds an object that a scenario has read for itself. */
  void put(Key key, JsonNode object) {
    cluster.put(key, object);
  }

  boolean has(Key key) {
    return cluster.containsKey(key);
  }

  /** The objects in these namespaces that could be children. */
  List<Key> childrenIn(Set<String> namespaces) {
    return cluster.keySet().stream()
        .filter(key -> Kind.WITNESSED.contains(key.kind()) && namespaces.contains(key.namespace()))
        .toList();
  }

  void add(Violation.Rule rule, String detail) {
    add(new Violation(rule, detail));
  }

  void add(Violation violation) {
    violations.add(violation);
  }

  boolean expect(Key key, String what, Object actual, Object expected) {
    boolean met = actual.equals(expected);
    if (!met) {
      add(Violation.Rule.CONVERGES, "%s: %s is %s, not %s".formatted(key, what, actual, expected));
    }
    return met;
  }

  /** Returns whether it both is and should be there. */
  boolean expectExistence(Key key, boolean wanted) {
    return expect(key, "existence", has(key), wanted)
        && wanted
        && expect(key, "terminating", Metadata.of(get(key)).isTerminating(), false)
        && expect(
            key,
            "waiting to be recorded",
            Metadata.of(get(key)).finalizers().contains(StoreConvergence.CREATED_ONCE),
            false);
  }

  void expectContent(Key key, Map<String, String> content) {
    if (expectExistence(key, true)) {
      expect(key, "content", key.kind().contentOf(get(key)), content);
    }
  }

  /** Returns the condition's message. */
  String expectCondition(Key key, String type, boolean status) {
    JsonNode condition =
        get(key)
            .at("/status/conditions")
            .valueStream()
            .filter(one -> Json.text(one.path("type")).equals(type))
            .findFirst()
            .orElse(Json.object());
    String message = Json.text(condition.path("message"));
    expect(
        key,
        "%s (%s)".formatted(type, message),
        Json.text(condition.path("status")),
        status ? "True" : "False");
    expect(
        key,
        "observedGeneration",
        condition.path("observedGeneration").asLong(0),
        Metadata.of(get(key)).generation());
    return message;
  }

  /** The controller has no business with a user's part of the spec. */
  void expectSpec(Key key, JsonNode asked) {
    asked.forEachEntry(
        (field, value) -> {
          JsonNode stored = get(key).path("spec").path(field);
          if (!Json.same(stored, value)) {
            add(
                Violation.Rule.KEEPS_SPECS,
                "%s: spec.%s is %s, not %s".formatted(key, field, stored, value));
          }
        });
  }

  /** Whether the owner's record holds the object for this reason. */
  boolean isHeld(Key key, Key owner, String reason) {
    String uid = Metadata.of(get(key)).uid();
    boolean isHeld =
        HeldDeletion.on(get(owner)).stream()
            .anyMatch(hold -> hold.uid().equals(uid) && hold.reason().equals(reason));
    if (isHeld) {
      held.add(key);
    }
    return isHeld;
  }

  /** An object that its instance does not want must have gone, or else be where users see it. */
  void accountFor(Key key, Key owner, Timeline<?, ?> timeline) {
    JsonNode object = get(key);
    if (key.kind().holdsData() && isHeld(key, owner, "prune")) {
      expectNoRequest(key, key, timeline);
    } else if (ledger.has(Ledger.Fact.RELEASED, object)
        && !Metadata.of(object).labels().has(PART_OF)) {
      litter.add(key);
    } else {
      accountForLeftover(key);
    }
  }

  /** For an object that is neither wanted, held nor released. */
  void accountForLeftover(Key key) {
    if (ledger.has(Ledger.Fact.STORED_LATE, get(key))) {
      leftovers.add(key);
    } else {
      add(Violation.Rule.LEAKS_NOTHING, key + ", which no instance wants");
    }
  }

  /** For an object that is held. The timeline knows it as {@code modelled}. */
  void expectNoRequest(Key key, Key modelled, Timeline<?, ?> timeline) {
    if (!ledger.has(Ledger.Fact.CREATED_THIS_ROUND, get(key))
        && timeline.hasSurelyRequested(modelled)) {
      add(Violation.Rule.OBEYS, key + " is held, though its instance asked for it to go");
    }
  }

  /** Call it once the owner's objects have been accounted for. */
  void expectNoOtherHolds(Key owner, Key... definitions) {
    for (HeldDeletion hold : HeldDeletion.on(get(owner))) {
      if (hold.isApproved()
          || hold.isAnsweredBy(get(owner))
          || Stream.of(definitions).map(this::get).anyMatch(hold::isAnsweredBy)) {
        add(
            Violation.Rule.OBEYS,
            "%s has been answered, and %s still holds it".formatted(hold, owner));
      } else if (held.stream().noneMatch(key -> Metadata.of(get(key)).uid().equals(hold.uid()))) {
        add(Violation.Rule.CONVERGES, "%s has no cause to hold %s".formatted(owner, hold));
      }
    }
  }
}
