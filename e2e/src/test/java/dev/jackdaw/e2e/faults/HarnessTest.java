package dev.jackdaw.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jackdaw.core.document.Json;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import tools.jackson.databind.JsonNode;

/** A short slice of {@code scripts/faults}, and proof that it can fail. */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class HarnessTest {
  private static final long SEED = 1;

  private final History history = new History();

  @Test
  void theControllerComesThroughAKillAPauseAndARestartOfTheApiServer() {
    var workload = new Workload(SEED);
    try (var harness = new Harness(history)) {
      harness.play(workload.round(Replicas.Deployment.PAIR, 6, Fault.LEADER_PAUSED));
      harness.play(
          workload.withRollout(
              workload.round(Replicas.Deployment.SINGLE, 6, Fault.KILL_AFTER), false));
      harness.play(workload.round(Replicas.Deployment.SINGLE, 6, Fault.SERVER_RESTARTED));
      harness.play(workload.last(Replicas.Deployment.SINGLE));
    } catch (RuntimeException e) {
      throw new AssertionError(FaultRun.report(SEED, history, e), e);
    }

    assertThat(List.of(Fault.LEADER_PAUSED, Fault.KILL_AFTER, Fault.SERVER_RESTARTED))
        .allSatisfy(fault -> assertThat(history.hits(fault)).as("%s", fault).isOne());
    assertThat(history.faults()).as(history.table()).isGreaterThan(15);
  }

  @Test
  void threeReplicasWithShardsComeThroughAPauseOfOne() {
    var workload = new Workload(SEED);

    try (var harness = new Harness(history)) {
      harness.play(
          workload.withRollout(
              workload.round(Replicas.Deployment.SHARDED, 6, Fault.LEADER_PAUSED), true));
      harness.play(workload.last(Replicas.Deployment.SHARDED));
    } catch (RuntimeException e) {
      throw new AssertionError(FaultRun.report(SEED, history, e), e);
    }

    assertThat(history.hits(Fault.LEADER_PAUSED)).isOne();
  }

  @Test
  void aControllerThatDeletesWithNoUidIsCaught() {
    Key shop = Model.INSTANCES.getFirst();
    var ambush = new Trap(Fault.AMBUSH, Trap.Target.CHILD_DELETE, 0, 1);
    try (var harness = new Harness(history)) {
      harness.tamper(call -> call.method().equals("DELETE") ? call.withBody(Json.object()) : call);
      harness.play(alone(Round.Step.of(new Change.Create(shop, Spec.random(new Random(SEED))))));

      assertThatThrownBy(() -> harness.play(alone(Round.Step.of(new Change.Delete(shop), ambush))))
          .isInstanceOf(Violation.class)
          .hasMessageStartingWith("a stranger's object changed")
          .satisfies(
              violation ->
                  assertThat(FaultRun.report(SEED, history, (Violation) violation))
                      .contains("Seed 1 failed", "!! writes ambushed by a stranger: DELETE"));
    }
  }

  @Test
  void aRolloutThatMovesOneInstanceTooManyIsCaught() {
    try (var harness = new Harness(history)) {
      harness.tamper(HarnessTest::withWiderBatch);

      assertThatThrownBy(() -> harness.play(alone(Round.Step.of(new Change.Roll(false)))))
          .isInstanceOf(Violation.class)
          .hasMessageStartingWith("a rollout left its batch");
    }
  }

  private static Call withWiderBatch(Call call) {
    if (!call.isWrite()
        || !call.uri().contains("/fleets/status")
        || call.json().at("/status/rollout/batch").size() != Fleet.BATCH) {
      return call;
    }
    JsonNode definition = call.json();
    definition
        .withArray("/status/rollout/batch")
        .addObject()
        .put("name", "home/fleet5")
        .put("wasReady", true);
    return call.withBody(definition);
  }

  /** The watch is held back, so that only the answer could have told of the child. */
  @Test
  void aChildWhoseCreateWasStoredButRefusedIsDeletedBeforeItsInstanceGoes() {
    Key shop = Model.INSTANCES.getFirst();
    var before = new Spec(1, "x", List.of(), false, false, "north");
    var after = new Spec(1, "x", List.of("a"), false, false, "north");
    var lag = new Trap(Fault.WATCH_DELAYED, Trap.Target.CHILD_EVENT, 0, 999);
    try (var harness = new Harness(history)) {
      for (Fault fault : List.of(Fault.CONFLICT_AFTER, Fault.THROTTLED_AFTER)) {
        harness.play(alone(Round.Step.of(new Change.Create(shop, before))));
        var refusal = new Trap(fault, Trap.Target.CHILD_CREATE, 0, 1);
        harness.play(
            alone(
                Round.Step.of(new Change.Edit(shop, after), lag)
                    .racing(refusal, new Change.Delete(shop))));

        String finalizerRemoved = "PATCH home/shops/shop1 (kro) -> 200";
        assertThat(history.lastRounds())
            .contains(finalizerRemoved)
            .doesNotContainPattern(
                "(?s)" + Pattern.quote(finalizerRemoved) + ".*DELETE home/configmaps");
      }
    }
  }

  private static Round alone(Round.Step step) {
    return new Round(Replicas.Deployment.SINGLE, List.of(step));
  }
}
