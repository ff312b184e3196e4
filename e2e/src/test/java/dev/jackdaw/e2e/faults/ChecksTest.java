package dev.jackdaw.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jackdaw.core.document.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The harness's judgements, on values. */
class ChecksTest {
  private static final Key SHOP = Model.INSTANCES.getFirst();
  private static final Key BASE = new Key(Kind.CONFIG_MAP, Key.HOME, "shop1-base");
  private static final Key EXTRA = new Key(Kind.SECRET, Key.HOME, "shop1-extra");

  private final Model model = new Model();
  private final History history = new History();
  private final Safety safety = new Safety(model, "by-outsider"::equals, history);

  @Test
  void deletingAChildThatWasWantedThroughoutIsAViolation() {
    ask(true);
    safety.caughtUp();
    ask(false);
    safety.deleted(EXTRA, object(EXTRA, "1"));
    safety.deleted(BASE, object(BASE, "by-outsider"));
    history.throwIfBroken();

    safety.deleted(BASE, object(BASE, "2"));

    assertThatThrownBy(history::throwIfBroken)
        .hasMessageStartingWith("a wanted object was deleted: " + BASE);
  }

  @Test
  void aStateExcusesADeletionOnlyUntilTheControllerHasCaughtUp() {
    ask(true);
    safety.caughtUp();
    ask(false);
    ask(true);
    assertThat(model.mayDelete(EXTRA, false)).isTrue();

    safety.caughtUp();

    assertThat(model.mayDelete(EXTRA, false)).isFalse();
  }

  @Test
  void aStateFromBeforeAChildWasWantedExcusesNothing() {
    ask(true);
    assertThat(model.mayDelete(EXTRA, true)).isFalse();

    ask(false);

    assertThat(model.mayDelete(EXTRA, true)).isTrue();
  }

  @Test
  void anyWriteToAStrangersObjectIsAViolation() {
    JsonNode strangers = object(BASE, "1").set("data", Json.object().put("stranger", "mine"));

    safety.changed(BASE, strangers, strangers);

    assertThatThrownBy(history::throwIfBroken)
        .hasMessageStartingWith("a stranger's object changed");
  }

  @Test
  void anOrphanMayNeverBeDeleted() {
    Key kept = Blueprint.keptChildOf(SHOP);

    safety.deleted(kept, object(kept, "1"));

    assertThatThrownBy(history::throwIfBroken)
        .hasMessageStartingWith("a wanted object was deleted");
  }

  @Test
  void anIgnoredFieldMayNeverGoBack() {
    Key tuned = Blueprint.tunedChildOf(SHOP);
    JsonNode first = object(tuned, "1").set("data", Json.object().put(Blueprint.KNOB, "0"));
    JsonNode raised = object(tuned, "1").set("data", Json.object().put(Blueprint.KNOB, "3"));
    safety.changed(tuned, first, raised);
    history.throwIfBroken();

    safety.changed(tuned, raised, first);

    assertThatThrownBy(history::throwIfBroken).hasMessageEndingWith("went from 3 to 0");
  }

  @Test
  void aChildThatNobodyWantsIsALeakAndOneThatIsMissingIsNoConvergence() {
    ask(false);
    Map<Key, JsonNode> cluster = Map.of(SHOP, object(SHOP, "1"), EXTRA, object(EXTRA, "2"));

    assertThat(Convergence.violations(model, Map.of(), cluster))
        .map(Violation::getMessage)
        .startsWith("an object leaked: Secret home/shop1-extra, which no instance wants")
        .contains("no convergence: ConfigMap home/shop1-base: existence is false, not true");
  }

  @Test
  void aSeedFixesTheRounds() {
    assertThat(rounds(7)).isEqualTo(rounds(7)).isNotEqualTo(rounds(8));
  }

  private static List<Round> rounds(long seed) {
    return Stream.generate(new Workload(seed)::next).limit(20).toList();
  }

  private void ask(boolean extra) {
    model.ask(SHOP, Optional.of(new Spec(1, "x", List.of(), extra, false, "north")));
  }

  private static ObjectNode object(Key key, String uid) {
    ObjectNode object = key.blank();
    object.withObjectProperty("metadata").put("uid", uid);
    return object;
  }
}
