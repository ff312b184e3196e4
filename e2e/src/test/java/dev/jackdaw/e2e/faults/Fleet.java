package dev.jackdaw.e2e.faults;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.Yaml;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A definition with {@code spec.rollout}, and what its rollouts may do. Each instance has one unit,
 * which shows the edition that it runs. The last instance is pinned to the first.
 */
final class Fleet implements Witness.Judge {
  static final Key DEFINITION = Key.definitionOf(Kind.FLEET);
  static final int BATCH = 2;

  private static final List<String> MOVABLE =
      IntStream.range(0, 6).mapToObj(n -> "fleet" + n).toList();
  private static final String PINNED = "pinned";
  private static final String FIRST = "good1";

  private final History history;
  private final Map<String, String> editions = new HashMap<>();
  private int number = 1;
  private String newest = FIRST;
  private String newestGood = FIRST;

  Fleet(History history) {
    this.history = history;
  }

  static List<ObjectNode> instances() {
    ObjectNode pinned = new Key(Kind.FLEET, Key.HOME, PINNED).blank();
    pinned.withObject("/metadata/annotations").put("jackdaw.dev/pin-revision", "1");
    return Stream.concat(
            MOVABLE.stream().map(name -> new Key(Kind.FLEET, Key.HOME, name).blank()),
            Stream.of(pinned))
        .map(instance -> instance.set("spec", Json.object()))
        .toList();
  }

  /** No fault lasts long enough to fail a good edition. */
  synchronized ObjectNode definition() {
    return DEFINITION
        .blank()
        .set(
            "spec",
            Yaml.parse(
                    """
      rollout: {batch: %s, progressDeadline: %s, onFailure: Rollback}
      schema: {group: apps.example.com, apiVersion: v1, kind: Fleet}
      resources:
        - id: unit
          readyWhen: ["${unit.spec.edition.startsWith('good')}"]
          template: {apiVersion: parts.example.com/v1, kind: Unit, metadata: {name: "${schema.metadata.name}"}, spec: {edition: %s}}
      """
                        .formatted(BATCH, isGood(newest) ? "1h" : "3s", newest))
                .getFirst());
  }

  synchronized ObjectNode roll(boolean good) {
    newest = (good ? "good" : "bad") + ++number;
    newestGood = good ? newest : newestGood;
    history.count(good ? "rollouts of a good revision" : "rollouts of a bad revision");
    return definition();
  }

  /** Judges the cluster at rest. */
  synchronized Optional<Violation> violationIn(Map<Key, JsonNode> cluster) {
    if (!cluster.containsKey(DEFINITION)) {
      return Optional.empty();
    }
    JsonNode definition = cluster.get(DEFINITION);
    JsonNode rollout = definition.at("/status/rollout");
    var wanted = new TreeMap<>(Map.of(PINNED, FIRST));
    MOVABLE.forEach(name -> wanted.put(name, newestGood));
    String expected =
        "%s at %s with %s"
            .formatted(
                isGood(newest) ? "Complete" : "RolledBack",
                Metadata.of(definition).generation(),
                wanted);
    String actual =
        "%s at %s with %s"
            .formatted(
                Json.text(rollout.path("phase")),
                rollout.path("generation"),
                new TreeMap<>(editions));
    return actual.equals(expected)
        ? Optional.empty()
        : Optional.of(
            new Violation(
                Violation.Rule.CONVERGES, "the rollout is %s, not %s".formatted(actual, expected)));
  }

  @Override
  public synchronized void created(JsonNode unit) {
    editions.put(Metadata.of(unit).name(), editionOf(unit));
  }

  @Override
  public synchronized void changed(Key key, JsonNode before, JsonNode after) {
    String edition = editionOf(after);
    editions.put(key.name(), edition);
    if (!edition.equals(editionOf(before)) && !mayMove(key.name(), editionOf(before), edition)) {
      history.breach(
          new Violation(
              Violation.Rule.ROLLS_IN_BATCHES,
              "%s went from %s to %s, among %s"
                  .formatted(key, editionOf(before), edition, new TreeMap<>(editions))));
    }
  }

  @Override
  public void deleted(Key key, JsonNode unit) {
    history.breach(new Violation(Violation.Rule.KEEPS_WANTED, key.toString()));
  }

  private boolean mayMove(String name, String from, String to) {
    int place = MOVABLE.indexOf(name);
    if (place < 0) {
      return false;
    }
    if (!isGood(to)) {
      return place < BATCH && to.equals(newest);
    }
    List<String> earlierBatches = MOVABLE.subList(0, place - place % BATCH);
    return to.equals(newestGood)
        && (!isGood(from) || earlierBatches.stream().map(editions::get).allMatch(to::equals));
  }

  private static String editionOf(JsonNode unit) {
    return Json.text(unit.at("/spec/edition"));
  }

  private static boolean isGood(String edition) {
    return edition.startsWith("good");
  }
}
