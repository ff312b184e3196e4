package dev.jackdaw.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.graph.RevisionAnnotations;
import dev.jackdaw.core.revision.RevisionCount;
import dev.jackdaw.core.schema.ObjectRef;
import org.junit.jupiter.api.Test;

/** kro's spellings of a pin: {@code spec.rollout.strategy} and {@code kro.run/graph-revision}. */
class RolloutStrategyTest extends RolloutFixture {
  private static final String MANUAL = "{strategy: Manual}";
  private static final String ALL_RECORDED = "status: {unrecordedRevision: 0}";

  @Test
  void latestStartsNoBatchesAndManualMovesOnlyTheInstancesThatAsk() {
    start(graph("", 1, "good"));
    // A batch of this revision would never pass.
    bed.define(graph("{strategy: Latest}", 2, "bad"));
    awaitEditions("22222");
    assertThat(bed.get(bed.definition).path("status").has("rollout")).isFalse();
    assertThat(bed.metadata(instance("a")).annotations().has(RevisionAnnotations.RUNNING))
        .isFalse();

    // One edit brings both the strategy and a change, so no instance has recorded its revision.
    bed.annotate(instance("e"), "kro.run/reconcile", "suspended");
    bed.define(graph(MANUAL, 3, "good"));
    assertThat(RevisionCount.of(bed.await(bed.definition, ALL_RECORDED)))
        .map(count -> count.pinned() + " on " + count.revision())
        .containsExactly("5 on 2");
    bed.patch(instance("e"), "metadata: {annotations: {kro.run/reconcile: null}}");
    choose("a", "latest");
    choose("b", "1");
    choose("c", "newest");
    bed.awaitCondition(instance("c"), "GraphResolved", "False", "kro.run/graph-revision", "latest");
    bed.replace(instance("d"), "spec: {note: replaced}");
    bed.await(bed.configMap("d"), "data: {note: replaced, edition: '2'}");
    ObjectRef fresh = bed.instance("f", "{}");
    bed.await(bed.configMap("f"), "data: {edition: '3'}");
    awaitEditions("31222");

    // Without its pin, an instance stays where the pin took it.
    for (String name : NAMES.subList(1, 3)) {
      bed.patch(instance(name), "metadata: {annotations: {kro.run/graph-revision: null}}");
    }
    bed.define(graph(MANUAL, 4, "good"));
    awaitEditionsAfterEdit("edited", "41222");
    bed.patch(fresh, "spec: {note: edited}");
    bed.await(bed.configMap("f"), "data: {note: edited, edition: '3'}");

    bed.submit(graph("", 5, "good").replace("spec.note", "spec.typo"));
    bed.awaitCondition(bed.definition, "GraphAccepted", "False", "typo");
    awaitEditionsAfterEdit("refused", "41222");

    bed.define(graph("", 5, "good"));
    awaitEditions("55555");
    bed.await(bed.definition, "status: {unrecordedRevision: null}");
  }

  @Test
  void afterARestoreEachInstanceRunsTheSameSpecWhateverItsNumber() {
    start(graph("", 1, "good"));
    bed.define(graph(MANUAL, 2, "good"));
    bed.await(bed.definition, ALL_RECORDED);
    choose("a", "2");
    awaitEditions("21111");
    loseCluster();
    bed.restart();

    // From Git, the definition has no saved state, and issues its spec as revision 1.
    bed.define(graph(MANUAL, 2, "good"));
    restore("I");

    bed.awaitCondition(instance("b"), "GraphResolved", "False", "Manual", "now another spec");
    bed.await(instance("a"), "metadata: {annotations: {jackdaw.dev/reported-revision: '1'}}");
    assertThat(editions()).isEqualTo("21111");
  }

  private void choose(String name, String revision) {
    bed.annotate(instance(name), RevisionAnnotations.KRO_PIN, revision);
  }

  /** The note shows that each instance has been reconciled since the definition last changed. */
  private void awaitEditionsAfterEdit(String note, String editions) {
    NAMES.forEach(name -> bed.patch(instance(name), "spec: {note: %s}".formatted(note)));
    NAMES.forEach(name -> bed.await(bed.configMap(name), "data: {note: %s}".formatted(note)));
    awaitEditions(editions);
  }
}
