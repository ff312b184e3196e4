package dev.jackdaw.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.controller.config.Settings;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class RolloutTest extends RolloutFixture {
  @Test
  void aBatchWaitsForTheOneBeforeAndSurvivesARestart() {
    start(graph(PATIENT, 1, "good"));
    bed.define(graph(PATIENT, 2, "slow"));
    awaitEditions("22111");
    bed.await(
        bed.definition,
        "status: {revisions: [{revision: 2, instances: 2, ready: 0, pinned: 0}, {revision: 1, instances: 3, ready: 3, pinned: 0}]}");

    excuse("a");
    bed.restart();
    bed.awaitReady(bed.instance("e", "note: seen"));
    assertThat(editions()).isEqualTo("22111");

    excuse("b");
    awaitEditions("22221");
    excuse("c", "d", "e");
    bed.awaitCondition(bed.definition, "RolledOut", "True", "revision 2");
    assertThat(editions()).isEqualTo("22222");
    TestBed.eventually(
        () ->
            assertThat(events())
                .containsExactlyInAnyOrder(
                    "RolloutStarted",
                    "BatchStarted",
                    "BatchStarted",
                    "BatchStarted",
                    "RolloutComplete"));
  }

  @Test
  void pastItsDeadlineItPausesNamesTheFailuresAndGoesOnWhenResumed() {
    String policy = "{batch: 40%, progressDeadline: 1h}";
    String bad = graph(policy, 2, "bad");
    start(graph(policy, 1, "good"));
    excuse("a");
    bed.define(bad);
    missDeadline(bad, "a", "b");

    Condition paused =
        bed.awaitCondition(
            bed.definition,
            "RolledOut",
            "False",
            bed.namespace + "/b (",
            "main.data.health == 'good'");
    assertThat(paused.reason()).isEqualTo("ProgressDeadlineExceeded");
    assertThat(paused.message()).doesNotContain("/a (");
    assertThat(editions()).isEqualTo("22111");

    excuse("b", "c", "d", "e");
    awaitPhase("Paused");
    // On a busy machine, a later batch may miss the short deadline too.
    TestBed.eventually(
        () -> {
          if (bed.get(bed.definition).at("/status/rollout/phase").asString().equals("Paused")) {
            request("resume");
          }
          assertThat(editions()).isEqualTo("22222");
        });
  }

  @Test
  void aRollbackKeepsWhatWasRemovedPrunesWhatWasAddedAndLeavesTheSpec() {
    start(graph(ROLLS_BACK, 1, "good") + EXTRA.formatted("old"));
    String kept = bed.metadata(bed.configMap("a-old")).uid();

    String bad = graph(ROLLS_BACK, 2, "bad") + EXTRA.formatted("fresh");
    bed.define(bad);
    missDeadline(bad, "a", "b");
    awaitRolledBack();

    assertThat(bed.metadata(bed.configMap("a-old")).uid()).isEqualTo(kept);
    bed.awaitGone(bed.configMap("a-fresh"));
    assertThat(bed.requests())
        .contains("patch configmaps/a-fresh")
        .doesNotContain("patch configmaps/c-fresh");
    assertThat(bed.metadata(bed.definition).generation()).isEqualTo(3);
    assertThat(TestBed.SANDBOX.kubectl("get", "rgd", bed.definition.name()).orThrow())
        .containsPattern("STATE +READY +SERVING +ROLLOUT")
        .containsPattern("Active +True +1 +RolledBack");

    bed.restart();
    bed.awaitReady(bed.instance("a", "note: seen"));
    awaitPhase("RolledBack");
    assertThat(editions()).isEqualTo("11111");

    bed.define(graph(ROLLS_BACK, 3, "good"));
    awaitEditions("33333");
    NAMES.forEach(name -> bed.awaitGone(bed.configMap(name + "-old")));
  }

  @Test
  void anInstanceThatWasUnreadyNeitherBlocksNorProves() {
    start(graph(PATIENT, 1, "good"));
    for (String name : List.of("a", "b", "c")) {
      bed.awaitCondition(bed.instance(name, "sick: true"), "Ready", "False");
    }
    bed.await(
        bed.definition, "status: {revisions: [{revision: 1, instances: 5, ready: 2, pinned: 0}]}");

    bed.define(graph(PATIENT, 2, "slow"));
    awaitEditions("22221");
    bed.awaitReady(bed.instance("e", "note: seen"));
    assertThat(editions()).isEqualTo("22221");

    excuse("d", "e");
    awaitPhase("Complete");
  }

  @Test
  void inMidRolloutNewAndEditedInstancesStayStableAndANewerRevisionGoesToTheSameBatch() {
    start(graph(PATIENT, 1, "good"));
    bed.define(graph(PATIENT, 2, "bad"));
    awaitEditions("22111");

    bed.awaitReady(bed.instance("0", "{}"));
    bed.awaitReady(bed.instance("d", "note: edited"));
    bed.await(bed.configMap("0"), "data: {edition: '1'}");
    bed.await(bed.configMap("d"), "data: {edition: '1', note: edited}");

    bed.define(graph(PATIENT, 3, "slow"));
    awaitEditions("33111");
    excuse("a", "b", "c", "d", "e", "0");
    awaitPhase("Complete");
    assertThat(editions()).isEqualTo("33333");
    bed.await(bed.configMap("0"), "data: {edition: '3'}");
  }

  @Test
  void aChangeToTheCrdReachesInstancesThatHaveNotMoved() {
    start(graph(PATIENT, 1, "good"));
    bed.define(
        graph(PATIENT, 2, "bad")
            .replace("sick: boolean", "added: string | default=x, sick: boolean"));

    awaitEditions("22111");
    bed.await(instance("e"), "spec: {added: x}");
    bed.awaitReady(bed.instance("e", "added: other"));
    assertThat(editions()).isEqualTo("22111");
  }

  @Test
  void oneEditCanAddTheRolloutAndBeStagedByIt() {
    start(graph("", 1, "good"));
    bed.define(graph(PATIENT, 2, "bad"));
    awaitEditions("22111");
    bed.awaitReady(bed.instance("e", "note: seen"));
    assertThat(editions()).isEqualTo("22111");

    bed.define(graph("", 2, "bad"));
    awaitEditions("22222");
    bed.await(bed.definition, "status: {rollout: null, revisions: null}");
    bed.await(instance("a"), "metadata: {annotations: {jackdaw.dev/revision: null}}");
  }

  @Test
  void aPauseHoldsALaterRevisionAndAnUndoGoesBackInBatches() {
    start(graph(PATIENT, 1, "good"));
    request("pause");
    bed.define(graph(PATIENT, 2, "good"));
    awaitPhase("Paused");
    assertThat(editions()).isEqualTo("11111");

    request("resume");
    awaitEditions("22222");
    awaitPhase("Complete");
    request("undo=1");
    awaitEditions("11111");
    bed.awaitCondition(bed.definition, "RolledOut", "False", "revision 2 was undone");
  }

  @Test
  void anUndoHoldsThoughTheSpecWasEditedDuringAPause() {
    start(graph(PATIENT, 1, "good"));
    bed.define(graph(PATIENT, 2, "bad"));
    awaitEditions("22111");
    request("pause");
    bed.define(graph(PATIENT.replace("1h", "2h"), 2, "bad"));

    request("undo=1");

    awaitPhase("RolledBack");
    assertThat(editions()).isEqualTo("11111");
  }

  @Test
  void anUndoKeepsAPauseAndAResumeThenGoesToTheFixAndNotToWhatWasUndone() {
    start(graph(PATIENT, 1, "good"));
    bed.define(graph(PATIENT, 2, "bad"));
    awaitEditions("22111");
    request("pause");
    bed.define(graph(PATIENT, 3, "good"));

    request("undo=1");
    awaitPhase("RolledBack");
    bed.await(bed.definition, "status: {rollout: {paused: true}}");
    assertThat(editions()).isEqualTo("11111");

    request("resume");
    awaitEditions("33333");
  }

  @Test
  void anUndoOfACompleteRolloutGoesAheadInAPauseThatThenHoldsTheNextRevision() {
    start(graph(PATIENT, 1, "good"));
    bed.define(graph(PATIENT, 2, "good"));
    awaitEditions("22222");
    awaitPhase("Complete");
    request("pause");

    request("undo=1");
    awaitEditions("11111");
    bed.define(graph(PATIENT, 3, "good"));

    bed.await(bed.definition, "status: {rollout: {phase: Paused, paused: true, target: 3}}");
    assertThat(editions()).isEqualTo("11111");
  }

  @Test
  void anUndoGoesOnInBatchesThroughAnEditOfThePolicy() {
    start(graph(PATIENT, 1, "good"));
    bed.define(graph(PATIENT, 2, "slow"));
    bed.define(graph(PATIENT, 3, "good"));
    awaitEditions("33333");
    awaitPhase("Complete");
    request("undo=2");
    awaitEditions("22333");

    bed.define(graph(PATIENT.replace("batch: 2", "batch: 1"), 3, "good"));
    excuse("a", "b");

    awaitEditions("22233");
  }

  @Test
  void aRefusedEditDoesNotReleaseTheInstances() {
    start(graph(PATIENT, 1, "good"));
    bed.define(graph(PATIENT, 2, "bad"));
    awaitEditions("22111");
    bed.submit(graph("", 2, "bad").replace("spec.note", "spec.typo"));
    bed.awaitCondition(bed.definition, "GraphAccepted", "False");

    request("resume");

    bed.await(bed.definition, "status: {rollout: {phase: Progressing, target: 2}}");
  }

  @Test
  void instancesThatBrokeAfterTheirBatchGetTheFixInBatchesToo() {
    start(graph(PATIENT, 1, "good"));
    excuse("a", "b", "c", "d");
    bed.define(graph(PATIENT, 2, "bad"));
    awaitEditions("22222");
    List.of("a", "b", "c", "d")
        .forEach(name -> bed.patch(bed.configMap(name), "data: {excused: null}"));
    bed.await(
        bed.definition, "status: {revisions: [{revision: 2, instances: 5, ready: 0, pinned: 0}]}");

    bed.define(graph(PATIENT, 3, "good"));
    awaitPhase("Complete");

    assertThat(editions()).isEqualTo("33333");
    TestBed.eventually(() -> assertThat(events()).filteredOn("BatchStarted"::equals).hasSize(5));
  }

  @Test
  void anUndoWithoutARolloutLastsUntilTheNextEdit() {
    start(graph("", 1, "good"));
    bed.define(graph("", 2, "good"));
    awaitEditions("22222");

    request("undo=1");
    awaitEditions("11111");
    bed.define(graph("", 3, "good"));
    awaitEditions("33333");
  }

  @Test
  void aPinHoldsAnInstanceAndKeepsItsRevisionFromBeingTrimmed() {
    start(graph("", 1, "good"));
    bed.patch(instance("c"), PIN.formatted("'1'"));
    bed.await(
        bed.definition, "status: {revisions: [{revision: 1, instances: 5, ready: 5, pinned: 1}]}");

    int last = Settings.defaults().maxRevisions() + 2;
    IntStream.rangeClosed(2, last).forEach(edition -> bed.define(graph("", edition, "good")));
    bed.restart();

    awaitEditions("%1$s%1$s1%1$s%1$s".formatted(last));
    String name = bed.definition.name();
    TestBed.eventually(
        () ->
            assertThat(bed.revisionNames())
                .contains(name + "-r00001")
                .doesNotContain(name + "-r00002"));

    bed.patch(instance("c"), PIN.formatted("null"));
    awaitEditions(String.valueOf(last).repeat(5));
    TestBed.eventually(() -> assertThat(bed.revisionNames()).doesNotContain(name + "-r00001"));
  }

  @ParameterizedTest
  @CsvSource({"'''9''', revision 9", "latest, must be a revision's number"})
  void aPinToNothingIsAnErrorAndChangesNothing(String pin, String complaint) {
    start(graph("", 1, "good"));
    ObjectNode before = bed.get(bed.configMap("a"));

    bed.patch(instance("a"), "{%s, spec: {note: edited}}".formatted(PIN.formatted(pin)));
    bed.awaitCondition(instance("a"), "GraphResolved", "False", complaint);
    bed.await(instance("a"), "status: {state: ERROR}");
    assertThat(bed.get(bed.configMap("a"))).isEqualTo(before);

    bed.delete(instance("a"));
    bed.awaitGone(instance("a"));
    assertThat(bed.exists(bed.configMap("a"))).isFalse();
  }

  @Test
  void anInstanceThatIsResumedOntoNothingNoLongerSaysItIsSuspended() {
    start(graph("", 1, "good"));
    bed.patch(instance("a"), "metadata: {annotations: {kro.run/reconcile: suspended}}");
    bed.awaitCondition(instance("a"), "Ready", "False", "suspended");

    bed.patch(
        instance("a"),
        "metadata: {annotations: {kro.run/reconcile: null, jackdaw.dev/pin-revision: '9'}}");

    bed.awaitCondition(instance("a"), "Ready", "False", "revision 9");
    assertThat(bed.get(instance("a")).path("status").toString()).doesNotContain("uspended");
  }

  @Test
  void instancesWhoseRevisionsHaveAllBeenDeletedSaySo() {
    start(graph(PATIENT, 1, "good"));
    bed.submit(graph(PATIENT, 2, "good").replace("spec.note", "spec.typo"));
    bed.awaitCondition(bed.definition, "GraphAccepted", "False");
    var revision = new ObjectRef(KroKinds.REVISION, "", bed.definition.name() + "-r00001");

    bed.delete(revision);
    bed.awaitGone(revision);
    bed.restart();

    bed.awaitCondition(instance("a"), "GraphResolved", "False", "revision 1, which does not exist");
    assertThat(editions()).isEqualTo("11111");

    bed.define(graph(PATIENT, 3, "good"));
    awaitEditions("33333");
  }

  @Test
  void withNoRolloutAndNoPinANewRevisionCostsOnlyItsApplies() {
    start(graph("", 1, "good"));
    bed.awaitReady(bed.instance("z", "{}"));
    TestBed.eventually(() -> assertThat(bed.requests()).contains("update instance/z/status"));
    int before = bed.requests().size();

    bed.define(graph("", 2, "good"));
    awaitEditions("22222");

    TestBed.eventually(
        () ->
            assertThat(bed.requests().stream().skip(before))
                .containsExactlyInAnyOrderElementsOf(
                    Stream.concat(NAMES.stream(), Stream.of("z"))
                        .map("patch configmaps/"::concat)
                        .toList()));
    bed.await(bed.definition, "status: {rollout: null, revisions: null}");
  }
}
