package dev.jackdaw.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jackdaw.core.document.Json;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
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
  void theControllerComesThroughRestoresAndTheLossOfEachProcess() {
    var workload = new Workload(SEED, EnumSet.range(Scenario.Name.SHOPS, Scenario.Name.FLEET));
    try (var harness = new Harness(history)) {
      harness.play(
          workload.round(
              Replicas.Deployment.PAIR, 4, FleetChange.ROLL_BAD, Fault.KILL_THEN_CREATE));
      harness.play(
          workload.round(
              Replicas.Deployment.SINGLE,
              4,
              FleetChange.RESTORE,
              Fault.ETCD_RESTARTED,
              Fault.SERVER_STALE));
      harness.play(workload.last(Replicas.Deployment.SINGLE));
    } catch (RuntimeException e) {
      throw new AssertionError(FaultRun.report(SEED, history, e), e);
    }

    assertThat(List.of(Fault.KILL_THEN_CREATE, Fault.ETCD_RESTARTED, Fault.SERVER_STALE))
        .allSatisfy(fault -> assertThat(history.hits(fault)).as("%s", fault).isOne());
    assertThat(history.faults()).as(history.table()).isGreaterThan(80);
  }

  @Test
  void threeReplicasWithShardsComeThroughAPauseOfOne() {
    var workload = new Workload(SEED, Set.of(Scenario.Name.SHOPS, Scenario.Name.FLEET));

    try (var harness = new Harness(history)) {
      harness.play(
          workload.round(
              Replicas.Deployment.SHARDED, 6, FleetChange.ROLL_GOOD, Fault.LEADER_PAUSED));
    } catch (RuntimeException e) {
      throw new AssertionError(FaultRun.report(SEED, history, e), e);
    }

    assertThat(history.hits(Fault.LEADER_PAUSED)).isOne();
  }

  @Test
  void aGraphComesThroughAReplacementARestoreAndItsDeletion() {
    Key graph = new Key(Kind.GRAPH, Key.GRAPHS, "graph1");
    var first = new GraphSpec(1, 0, List.of("a", "b"), List.of("x", "y"), true);
    var second = new GraphSpec(2, 1, List.of("b"), List.of("y"), true);
    var lostCreate = new Trap(Fault.ERROR_AFTER, Trap.Target.CHILD_CREATE, 1, 1);
    var lostStatus = new Trap(Fault.CONFLICT_AFTER, Trap.Target.INSTANCE_WRITE, 1, 1);
    var lostDelete = new Trap(Fault.TIMEOUT_AFTER, Trap.Target.CHILD_DELETE, 1, 1);
    try (var harness = new Harness(history)) {
      harness.playUntilSprung(
          alone(Round.Step.of(new GraphChange.Create(graph, first), lostCreate)));
      harness.play(alone(Round.Step.of(new GraphChange.Replace(graph, second), lostStatus)));
      harness.play(
          alone(Round.Step.of(new GraphChange.Restore(graph, Backup.Tool.KUBECTL, false))));
      harness.play(alone(Round.Step.of(new GraphChange.Delete(graph), lostDelete)));
    } catch (RuntimeException e) {
      throw new AssertionError(FaultRun.report(SEED, history, e), e);
    }
    assertThat(history.hits(Fault.ERROR_AFTER)).isOne();
    assertThat(history.table()).contains("holds at the end of a round", "leftovers that remained");
  }

  @Test
  void aControllerThatPrunesDataUnaskedIsCaught() {
    Key store = new Key(Kind.STORE, Key.DATA, "store1");
    try (var harness = new Harness(history)) {
      harness.tamper(HarnessTest::withPruningAutomatic);
      harness.play(
          alone(
              Round.Step.of(
                  new StoreChange.Create(store, new StoreSpec(1, List.of(), 1, 1, 0), false))));

      assertThatThrownBy(
              () ->
                  harness.play(
                      alone(Round.Step.of(new StoreChange.ListTenants(List.of(List.of()))))))
          .isInstanceOf(Violation.class)
          .hasMessageStartingWith("data was deleted with no request and no approval");
    }
  }

  private static Call withPruningAutomatic(Call call) {
    if (!call.mayAddChild()) {
      return call;
    }
    JsonNode child = call.json();
    child.withObject("/metadata/annotations").put("jackdaw.dev/prune-policy", "Automatic");
    return call.withBody(child);
  }

  @Test
  void aControllerThatDeletesWithNoUidIsCaught() {
    Key shop = Shops.INSTANCES.getFirst();
    var ambush = new Trap(Fault.AMBUSH, Trap.Target.CHILD_DELETE, 0, 1);
    try (var harness = new Harness(history)) {
      harness.tamper(call -> call.method().equals("DELETE") ? call.withBody(Json.object()) : call);
      harness.play(
          alone(Round.Step.of(new ShopChange.Create(shop, Spec.random(new Random(SEED))))));

      assertThatThrownBy(
              () ->
                  harness.playUntilSprung(
                      alone(Round.Step.of(new ShopChange.Delete(shop), ambush))))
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

      assertThatThrownBy(() -> harness.play(alone(Round.Step.of(FleetChange.ROLL_BAD))))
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
        .put("name", "fleet/fleet5")
        .put("wasReady", true);
    return call.withBody(definition);
  }

  /** The watch is held back, so that only the answer could have told of the child. */
  @Test
  void aChildWhoseCreateWasStoredButRefusedIsDeletedBeforeItsInstanceGoes() {
    Key shop = Shops.INSTANCES.getFirst();
    var before = new Spec(1, "x", List.of(), false, false, "north");
    var after = new Spec(1, "x", List.of("a"), false, false, "north");
    var lag = new Trap(Fault.WATCH_DELAYED, Trap.Target.CHILD_EVENT, 0, 999);
    try (var harness = new Harness(history)) {
      for (Fault fault : List.of(Fault.CONFLICT_AFTER, Fault.THROTTLED_AFTER)) {
        harness.play(alone(Round.Step.of(new ShopChange.Create(shop, before))));
        var refusal = new Trap(fault, Trap.Target.CHILD_CREATE, 0, 1);
        harness.play(
            alone(
                Round.Step.of(new ShopChange.Edit(shop, after), lag)
                    .racing(refusal, new ShopChange.Delete(shop))));

        // The first such write adds the finalizer, and the next removes it.
        String finalizerWrite = "PATCH home/shops/shop1 (kro) -> 200";
        assertThat(history.lastRounds().split(Pattern.quote(finalizerWrite), 2)[1])
            .contains(finalizerWrite)
            .doesNotContainPattern(
                "(?s)" + Pattern.quote(finalizerWrite) + ".*DELETE home/configmaps");
      }
    }
  }

  /** The watch is held back, so that the cache goes on showing the wider inventory. */
  @Test
  void noChildIsCreatedOnAnInventoryWhoseNarrowingWasStoredButRefused() {
    Key shop = Shops.INSTANCES.getFirst();
    var withSecret = new Spec(1, "x", List.of(), true, false, "north");
    var without = new Spec(1, "x", List.of(), false, false, "north");
    var secretTail =
        new Blueprint(2, "One", Optional.of(Kind.SECRET), Kind.CONFIG_MAP, "shard", true);
    // The edit's own event passes, and so does the write of the prune basis.
    var lag = new Trap(Fault.WATCH_DELAYED, Trap.Target.INSTANCE_EVENT, 1, 999);
    var refusal = new Trap(Fault.ERROR_AFTER, Trap.Target.INSTANCE_WRITE, 1, 1);
    try (var harness = new Harness(history)) {
      harness.play(alone(Round.Step.of(new ShopChange.Create(shop, withSecret))));
      harness.play(
          new Round(
              Replicas.Deployment.SINGLE,
              List.of(
                  Round.Step.of(new ShopChange.Edit(shop, without), lag, refusal),
                  Round.Step.of(new ShopChange.Redefine(Kind.SHOP, secretTail)))));
    }

    String inventoryWrite = "PATCH home/shops/shop1 (kro.run/applyset-parent)";
    assertThat(history.lastRounds())
        .containsSubsequence(
            Fault.ERROR_AFTER + ": " + inventoryWrite,
            inventoryWrite + " -> 200",
            "CREATE home/secrets/shop1-tail");
  }

  private static Round alone(Round.Step step) {
    return new Round(Replicas.Deployment.SINGLE, List.of(step));
  }
}
