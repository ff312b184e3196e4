package dev.jackdaw.core.revision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.definition.RolloutPolicy;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.RevisionAnnotations;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.revision.Rollout.ObservedSpec;
import dev.jackdaw.core.revision.Rollout.Phase;
import dev.jackdaw.core.revision.Rollout.RevisionNumbers;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.KroNames;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.status.ReconcileReport;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** What a rollout makes of stored state that takes a cluster many steps to reach. */
class RolloutDecisionsTest {
  private static final ResourceType SHOPS =
      new ResourceType(ApiKind.of("kro.run/v1", "Shop"), "shops", true);
  private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

  private final ObjectNode definition = Json.object();

  RolloutDecisionsTest() {
    definition.putObject("metadata").put("name", "shop").put("generation", 1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"undo=2@old", "resume@old", "resume"})
  void aRequestThatComesWithACopyConfirmsNothing(String old) {
    for (int pass = 0; pass < 2; pass++) {
      assertThat(answer(old)).isEmpty();
      assertThat(new RevisionHistory(definition, List.of()).mayLackHistory()).isTrue();
    }

    assertThat(answer("undo=1@new")).contains(new RolloutRequest.Undo(1));
    assertThat(new RevisionHistory(definition, List.of()).mayLackHistory()).isFalse();
    assertThat(answer(old).isPresent()).isEqualTo(!old.contains("@"));
  }

  @ParameterizedTest
  @CsvSource({
    "true, ACTIVE, true, true",
    "false, ERROR, true, true",
    "true, ACTIVE, false, false",
    "false, ERROR, false, false",
    "false, ACTIVE, true, false"
  })
  void aWipedInstanceIsWaitedForOnlyUntilItsPassHasGoneAsFarAsItCan(
      boolean isSuspended, String state, boolean hasHadPass, boolean showsAll) {
    ObjectNode instance = instance(state);
    if (isSuspended) {
      instance.withObject("/metadata/annotations").put(ReconcileReport.RECONCILE, "suspended");
    }
    if (hasHadPass) {
      instance.withArray("/metadata/finalizers").add(KroNames.FINALIZER);
    }

    assertThat(fleetOf(instance).showsAllRevisionsInUse()).isEqualTo(showsAll);
  }

  /** The batch of revision 3 starts at 00:00:00, and is looked at ten seconds later. */
  @ParameterizedTest
  @CsvSource({
    "3@2026-01-01T00:00:05Z, 3, 7, true, PAUSED, ",
    "3@2026-01-01T00:00:06Z, 3, 7, true, PROGRESSING, 11",
    "3@2025-12-31T23:59:59Z, 3, 7, true, PROGRESSING, 600",
    "2@2026-01-01T00:00:01Z, 3, 7, true, PROGRESSING, 600",
    "3@2026-01-01T00:00:01Z, '', 7, true, PROGRESSING, 600",
    "3@2026-01-01T00:00:01Z, 3, 6, true, PROGRESSING, 600",
    "3@2026-01-01T00:00:01Z, 3, 7, false, COMPLETE, ",
    "3@+1000000000-12-31T23:59:59Z, 3, 7, true, PROGRESSING, 600",
    "'', 3, 7, true, PROGRESSING, 600"
  })
  void onlyALastingFailureThatTheBatchCausedEndsItEarly(
      String onset, String reported, long observed, boolean wasReady, Phase phase, Long nextLook) {
    ObjectNode instance = instance("ERROR");
    instance.withObject("/metadata").put("generation", 7);
    instance
        .withObject("/metadata/annotations")
        .put(RevisionAnnotations.RUNNING, "3")
        .put(RevisionAnnotations.REPORTED, reported)
        .put(RevisionAnnotations.FAILED_SINCE, onset);
    instance
        .withArray("/status/conditions")
        .add(
            Condition.unmet("Ready", "NotReady", "no")
                .toJson()
                .put("observedGeneration", observed));
    var batch =
        new Rollout.Batch(List.of(new Rollout.BatchMember("default/a", wasReady)), START, false);
    var rollout =
        new Rollout(
            Phase.PROGRESSING,
            new RevisionNumbers(0, 2, 3),
            new ObservedSpec(1, 3),
            false,
            batch,
            List.of(),
            0);
    BatchPlanner batches = batches(fleetOf(instance), START.plusSeconds(10));

    Rollout next = batches.advance(rollout);

    assertThat(next.phase()).isEqualTo(phase);
    assertThat(next.failedEarly()).isEqualTo(phase == Phase.PAUSED);
    assertThat(batches.nextLookAt(next))
        .isEqualTo(Optional.ofNullable(nextLook).map(START::plusSeconds));
  }

  @Test
  void anUndoInAPauseGoesOnWithAFreshDeadlineOnceItsObstacleHasPassed() {
    var batch =
        new Rollout.Batch(List.of(new Rollout.BatchMember("default/a", true)), START, false);
    var undo =
        new Rollout(
            Phase.PROGRESSING,
            new RevisionNumbers(1, 2, 1),
            new ObservedSpec(1, 2),
            true,
            batch,
            List.of(),
            1);
    BatchPlanner early = batches(new InstanceList(List.of(), START), START);

    Rollout waiting = early.advance(undo);
    Condition told =
        RolloutCondition.of(waiting, early.history(), List.of(), early.blockerOf(waiting));
    assertThat(told.reason()).isEqualTo("Restoring");

    definition
        .withArray("/status/conditions")
        .addObject()
        .put("type", told.type())
        .put("status", "False")
        .put("reason", told.reason());
    Instant later = START.plus(Duration.ofDays(1));
    assertThat(batches(fleetOf(instance("ACTIVE")), later).advance(waiting))
        .isEqualTo(undo.awaiting(0).with(Phase.PROGRESSING, batch.restarted(later), List.of()));
  }

  /** One pass over the definition with this annotation. Returns what it would carry out. */
  private Optional<RolloutRequest> answer(String text) {
    definition.withObject("/metadata/annotations").put(RolloutRequest.ANNOTATION, text);
    Optional<RolloutRequest> pending = RolloutRequest.pendingOn(definition);
    ObjectNode fields = SavedRolloutState.fieldsOf(definition);
    RolloutRequest.noteAnswered(definition, fields);
    definition.set("status", fields.put("lastIssuedRevision", 1));
    return pending;
  }

  private BatchPlanner batches(InstanceList instanceList, Instant now) {
    ObjectNode stable = Json.object();
    stable.putObject("spec").put("revision", 2).putObject("snapshot").putObject("spec");
    var history = new RevisionHistory(definition, List.of(new Revision(stable)));
    return new BatchPlanner(RolloutPolicy.DEFAULTS, history, instanceList, _ -> true, now);
  }

  private static ObjectNode instance(String state) {
    ObjectNode instance = Json.object();
    instance.putObject("metadata").put("name", "a").put("namespace", "default");
    instance.putObject("status").put("state", state);
    return instance;
  }

  private static InstanceList fleetOf(ObjectNode instance) {
    return new InstanceList(
        List.of(InstanceSummary.of(SHOPS, InstanceSummary.reduce(instance), Map.of())), START);
  }
}
