package dev.jackdaw.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.controller.config.Settings;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.prune.Approvals;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.lease.ShardAssignment;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a rollout deletes, what it keeps for a rollback, and how it waits for approval. */
class RolloutPruningTest extends RolloutFixture {
  private static final String OLD = EXTRA.formatted("old");

  private static String claim(String suffix) {
    return """
          - id: data
            template:
              apiVersion: v1
              kind: PersistentVolumeClaim
              metadata: {name: "${schema.metadata.name}-%s"}
              spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
        """
        .formatted(suffix);
  }

  @Test
  void aRollbackFromTheThirdBatchFindsEverythingThoughTheDeletionsWereApproved() {
    start(graph(ROLLS_BACK, 1, "good") + claim("data") + OLD);
    List<String> before = uids();
    excuse("a", "b", "c", "d");

    bed.define(graph(ROLLS_BACK, 2, "bad"));
    awaitPausedForHolds();
    bed.annotate(bed.definition, Approvals.APPROVE, approval());
    awaitEditions("22222");
    missDeadline(graph(ROLLS_BACK, 2, "bad"), "e");

    awaitRolledBack();
    assertThat(uids()).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(strings = {Approvals.APPROVE, Approvals.RELEASE})
  void aHeldDeletionPausesAtItsBatchUntilItIsDecided(String decision) {
    start(graph(PATIENT, 1, "good") + claim("data"));
    bed.define(graph(PATIENT, 2, "good") + claim("dta"));

    assertThat(awaitPausedForHolds().message())
        .contains("a-data", "jackdaw prune approve " + bed.definition.name(), approval());
    request("resume");
    bed.restart();
    bed.awaitReady(bed.instance("e", "note: seen"));
    awaitPausedForHolds();
    assertThat(editions()).isEqualTo("22111");

    bed.annotate(bed.definition, decision, approval());

    awaitPhase("Complete");
    awaitNoHolds();
    if (decision.equals(Approvals.APPROVE)) {
      NAMES.forEach(name -> awaitDeleted(claimOf(name)));
    } else {
      NAMES.forEach(name -> assertThat(bed.metadata(claimOf(name)).isTerminating()).isFalse());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"fix", "revert", "undo"})
  void aMisspeltClaimReachesOneBatchAndIsMendedAsUsual(String remedy) {
    start(graph(PATIENT, 1, "good") + claim("data") + OLD);
    List<String> before = uids();
    bed.define(graph(PATIENT, 2, "good") + claim("dta") + OLD);
    awaitPausedForHolds();

    switch (remedy) {
      case "fix" -> bed.define(graph(PATIENT, 3, "good") + claim("data") + OLD);
      case "revert" -> bed.define(graph(PATIENT, 1, "good") + claim("data") + OLD);
      default -> request("undo=1");
    }

    awaitPhase(remedy.equals("undo") ? "RolledBack" : "Complete");
    assertThat(editions()).isEqualTo(remedy.equals("fix") ? "33333" : "11111");
    assertThat(uids()).isEqualTo(before);
    assertThat(bed.exists(bed.ref(TestBed.CLAIM, "c-dta"))).isFalse();
  }

  @Test
  void aLaterRevisionThatStillLacksTheClaimStaysPaused() {
    start(graph(PATIENT, 1, "good") + claim("data"));
    bed.define(graph(PATIENT, 2, "good"));
    awaitPausedForHolds();

    bed.define(graph(PATIENT, 3, "good"));

    bed.awaitCondition(bed.definition, "RolledOut", "False", "revision 3 would delete 2 objects");
    assertThat(editions()).isEqualTo("33111");
  }

  @Test
  void aRolloutWithNoEvidenceGoesOnAndPrunesOnlyWhatBecomesReady() {
    start(graph(PATIENT, 1, "good") + OLD);
    NAMES.forEach(name -> bed.instance(name, "sick: true"));
    bed.await(
        bed.definition, "status: {revisions: [{revision: 1, instances: 5, ready: 0, pinned: 0}]}");

    bed.define(graph(PATIENT, 2, "good"));
    awaitPhase("Complete");
    bed.restart();
    bed.instance("e", "sick: false");

    bed.awaitGone(bed.configMap("e-old"));
    Stream.of("a", "b", "c", "d")
        .forEach(name -> assertThat(bed.exists(bed.configMap(name + "-old"))).isTrue());
  }

  @Test
  void aDefinitionWithNoRolloutShowsItsHoldsAndStaysReady() {
    start(graph("", 1, "good") + claim("data"));

    bed.define(graph("", 2, "good"));

    bed.awaitCondition(
        bed.definition,
        "DeletionHeld",
        "True",
        "5 instances are waiting for a decision about 5 objects",
        "a-data",
        "jackdaw prune list " + bed.definition.name(),
        "%s: \"%s\"".formatted(Approvals.APPROVE, approval()));
    bed.awaitReady(bed.definition);
    bed.await(
        bed.definition,
        "{metadata: {annotations: null}, status: {rollout: null, revisions: null}}");

    bed.stop();
    bed.annotate(bed.definition, Approvals.APPROVE, approval());
    bed.restart();
    awaitNoHolds();
  }

  @Test
  void theLeaderShowsTheHoldsOfOtherReplicas() {
    start(graph("", 1, "good") + claim("data"));
    bed.stop();
    Runnable dropClaim =
        () -> {
          bed.define(graph("", 2, "good"));
          bed.awaitCondition(
              bed.definition,
              "DeletionHeld",
              "True",
              "5 instances are waiting for a decision about 5 objects");
          bed.define(graph("", 3, "good") + claim("data"));
          awaitNoHolds();
        };

    underReplica(
        new ShardAssignment(1, Set.of(), true),
        () -> underReplica(new ShardAssignment(1, Set.of(0), false), dropClaim));
  }

  @ParameterizedTest
  @ValueSource(strings = {"deletionPolicy: Orphan", "prunePolicy: Confirm"})
  void aResourceThatWasMarkedAndThenRemovedIsKeptByAnInstanceThatSkippedTheMark(String mark) {
    start(graph("", 1, "good") + OLD);
    bed.patch(instance("c"), PIN.formatted("'1'"));
    bed.await(
        bed.definition, "status: {revisions: [{revision: 1, instances: 5, ready: 5, pinned: 1}]}");
    bed.define(graph("", 2, "good") + OLD.replace("template:", mark + ", template:"));
    int last = Settings.defaults().maxRevisions() + 3;
    for (int edition = 3; edition <= last; edition++) {
      bed.define(graph("", edition, "good"));
    }

    bed.patch(instance("c"), PIN.formatted("null"));

    ObjectRef old = bed.configMap("c-old");
    if (mark.endsWith("Orphan")) {
      bed.await(old, "metadata: {labels: {applyset.kubernetes.io/part-of: null}}");
    } else {
      bed.awaitHold(instance("c"), old);
    }
  }

  private Condition awaitPausedForHolds() {
    Condition paused =
        bed.awaitCondition(bed.definition, "RolledOut", "False", "would delete 2 objects");
    assertThat(paused.reason()).isEqualTo("DeletionHeld");
    awaitPhase("Paused");
    return paused;
  }

  private void awaitNoHolds() {
    TestBed.eventually(
        () ->
            assertThat(Condition.on(bed.get(bed.definition)).map(Condition::type))
                .doesNotContain("DeletionHeld"));
  }

  /** A deleted claim may linger under its protection finalizer. */
  private void awaitDeleted(ObjectRef claim) {
    TestBed.eventually(
        () ->
            assertThat(bed.find(claim).stream())
                .allMatch(found -> found.at("/metadata").has("deletionTimestamp")));
  }

  private String approval() {
    return bed.awaitHold(instance("a"), claimOf("a")).approval();
  }

  private ObjectRef claimOf(String name) {
    return bed.ref(TestBed.CLAIM, name + "-data");
  }

  private List<String> uids() {
    return NAMES.stream()
        .flatMap(name -> Stream.of(claimOf(name), bed.configMap(name + "-old")))
        .map(bed::metadata)
        .map(child -> child.isTerminating() ? "terminating" : child.uid())
        .toList();
  }
}
