package dev.jackdaw.e2e.kro;

import static dev.jackdaw.e2e.Eventually.eventually;
import static dev.jackdaw.e2e.kro.Snapshot.kind;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.sandbox.AuditRecord;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Hands a live cluster back and forth between the two controllers. */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class SwitchOverTest {
  /** The scenarios whose expectations kro does not meet. */
  private static final Set<String> KRO_FAILS =
      Set.of(
          "instance-name-longer-than-a-label",
          "ternary-between-same-shaped-lists",
          "two-resources-one-object");

  private static final String[] ELECTION = {
    "--leader-elect",
    "--leader-election-namespace=default",
    "--leader-election-lease-duration=6s",
    "--leader-election-renew-deadline=5s",
    "--leader-election-retry-period=500ms"
  };

  @BeforeEach
  void needsKro() {
    Upstream.assumeKroIsHere();
  }

  @Test
  void fromKroNothingIsRewrittenAndEachCarriesOnTheOthersWork() {
    swapBackAndForth(Contender.KRO);
  }

  @Test
  void fromJackdawNothingIsRewrittenAndEachCarriesOnTheOthersWork() {
    swapBackAndForth(Contender.JACKDAW);
  }

  /** The scenarios {@code half-created} and {@code terminating} are in mid-course at a swap. */
  private static void swapBackAndForth(Contender first) {
    List<Scenario> scenarios =
        Scenario.all().stream().filter(scenario -> !KRO_FAILS.contains(scenario.name())).toList();
    try (var stage = new Stage(first, scenarios)) {
      Running controller = stage.start(first);
      stage.populate();
      stage.check(0);
      Snapshot before = stage.settle(controller);
      stage.upgradeCrds();

      // There, back, and there again, so that the first edits fall to the one that built nothing.
      for (int swaps = 0; swaps < 3; swaps++) {
        controller.close();
        controller = stage.start(controller.contender().other());
        before = assertTakesOver(stage, controller, before);
      }
      stage.act(1);
      stage.check(1);

      controller = swap(stage, controller, stage.settle(controller));
      for (int round = 2; round <= stage.rounds(); round++) {
        stage.act(round);
        stage.check(round);
      }

      swap(stage, controller, stage.settle(controller));
      stage.deleteInstances();
      awaitNothingLeft(stage);
    }
  }

  @ParameterizedTest(name = "from {0}")
  @EnumSource
  void whatOneWasKilledInTheMiddleOfTheOtherFinishes(Contender first) {
    int instances = 120;
    int children = 3 * instances;
    try (var stage =
        new Stage(first, List.of(Scenario.named("terminating").multiplied(instances)))) {
      try (var _ = stage.start(first)) {
        stage.define();
      }
      stage.createInstances();
      Running creator = stage.start(first);
      eventually(() -> assertThat(children(stage)).isNotEmpty());
      creator.kill();
      Map<String, JsonNode> begun = children(stage);
      assertThat(begun).hasSizeLessThan(children);

      try (var _ = stage.start(first.other())) {
        eventually(
            () ->
                assertThat(stage.snapshot().where(Snapshot::isInstance))
                    .map(instance -> Json.text(instance.at("/status/state")))
                    .hasSize(instances)
                    .containsOnly("ACTIVE"));
      }
      assertThat(children(stage)).hasSize(children).containsAllEntriesOf(begun);

      stage.deleteInstances();
      Running deleter = stage.start(first.other());
      eventually(() -> assertThat(children(stage)).hasSizeLessThan(children));
      deleter.kill();
      assertThat(children(stage)).isNotEmpty();
      stage.start(first);
      awaitNothingLeft(stage);
    }
  }

  @Test
  void startedTogetherOnlyOneLeadsAndEachTakesOverFromTheOther() {
    var scenario = Scenario.named("terminating");
    try (var stage = new Stage(Contender.JACKDAW, List.of(scenario))) {
      Running kro = stage.start(Contender.KRO, ELECTION);
      Running jackdaw = stage.start(Contender.JACKDAW, ELECTION);
      eventually(() -> assertThat(List.of(kro.leads(), jackdaw.leads())).containsOnlyOnce(true));
      Running leader = kro.leads() ? kro : jackdaw;
      Running standby = leader.equals(kro) ? jackdaw : kro;
      stage.populate();
      stage.check(0);

      int standbySince = 0;
      for (int round = 1; round <= 2; round++) {
        Snapshot before = stage.settle(leader);
        assertThat(standby.leads()).isFalse();
        assertThat(writesBy(standby.contender(), stage, standbySince)).isEmpty();
        leader.close();
        assertTakesOver(stage, standby, before);

        standbySince = stage.sandbox().auditLog().size();
        Running restarted = stage.start(leader.contender(), ELECTION);
        eventually(restarted::metrics);
        leader = standby;
        standby = restarted;
        stage.act(round);
        stage.check(round);
      }
    }
  }

  private static Map<String, JsonNode> children(Stage stage) {
    return stage.snapshot().view(Snapshot::isChild, child -> child.at("/metadata/resourceVersion"));
  }

  private static void awaitNothingLeft(Stage stage) {
    eventually(
        () ->
            assertThat(stage.snapshot().where(o -> Snapshot.isChild(o) || Snapshot.isInstance(o)))
                .map(Snapshot::keyOf)
                .isEmpty());
  }

  private static List<AuditRecord> writesBy(Contender contender, Stage stage, int firstRecord) {
    return stage.sandbox().auditLog().stream()
        .skip(firstRecord)
        .filter(request -> request.isWrite() && request.user().equals(Stage.userOf(contender)))
        // A bid for the Lease is no work, and asking who one is stores nothing.
        .filter(write -> !write.resource().matches("leases|selfsubjectreviews"))
        .toList();
  }

  private static Running swap(Stage stage, Running outgoing, Snapshot before) {
    outgoing.close();
    Running incoming = stage.start(outgoing.contender().other());
    assertTakesOver(stage, incoming, before);
    return incoming;
  }

  private static Snapshot assertTakesOver(Stage stage, Running incoming, Snapshot before) {
    eventually(() -> assertPassedOverEveryInstance(incoming.metrics(), before));
    Snapshot after = stage.settle(incoming);
    assertThat(Difference.between(whatMustStay(before), whatMustStay(after)))
        .as("changes made by %s on taking over", incoming.contender())
        .filteredOn(change -> incoming.contender() != Contender.KRO || !isKrosNull(change))
        .isEmpty();
    return after;
  }

  /** E16: kro applies null to the field that Jackdaw left out, which resets it to its default. */
  private static boolean isKrosNull(Difference change) {
    return change.object().equals("Deployment empty-values/workload")
        && change
            .path()
            .matches(
                ".spec.replicas|.status.*|.metadata.(generation|resourceVersion|managedFields.*)");
  }

  private static void assertPassedOverEveryInstance(Running.Metrics metrics, Snapshot snapshot) {
    assertThat(snapshot.where(Snapshot::isInstance)).isNotEmpty();
    for (JsonNode crd : snapshot.where(kind(Snapshot.CRD))) {
      List<JsonNode> instances = snapshot.where(kind(Json.text(crd.at("/spec/names/kind"))));
      String resource = "Resource=" + Json.text(crd.at("/spec/names/plural")) + "\"";
      assertThat(metrics.sum("instance_reconcile_total", resource))
          .as("passes over %s", Snapshot.nameOf(crd))
          .isGreaterThanOrEqualTo(instances.size());
      assertThat(metrics.sum("instance_graph_resolution_success_total", resource))
          .as("passes over %s that had a revision to render", Snapshot.nameOf(crd))
          .isGreaterThanOrEqualTo(
              instances.stream().filter(SwitchOverTest::isRendered).toList().size());
    }
  }

  private static boolean isRendered(JsonNode instance) {
    return !instance.path("metadata").has("deletionTimestamp") && !isSuspended(instance);
  }

  private static boolean isSuspended(JsonNode instance) {
    return instance.at("/metadata/annotations").has("kro.run/reconcile");
  }

  /**
   * Every object whole, resourceVersion included. Only the objects that have the controller's
   * conditions may be written to, since each words its messages in its own way.
   */
  private static Map<String, JsonNode> whatMustStay(Snapshot snapshot) {
    Map<String, JsonNode> reworded = Normalised.of(snapshot);
    return snapshot.view(
        _ -> true,
        stored -> {
          if (!Snapshot.isInstance(stored)
              && !kind(Snapshot.DEFINITION).or(kind(Snapshot.REVISION)).test(stored)) {
            return stored;
          }
          ObjectNode object = (ObjectNode) reworded.get(Snapshot.keyOf(stored));
          object.withObjectProperty("metadata").remove("managedFields");
          object.withObjectProperty("metadata").set("uid", stored.at("/metadata/uid"));
          if (object.at("/metadata/annotations") instanceof ObjectNode annotations) {
            annotations.remove(
                List.of(
                    "jackdaw.dev/prune-basis",
                    "jackdaw.dev/held-deletions",
                    "jackdaw.dev/hold-round")); // F23, F24
          }
          if (object.at("/status/conditions") instanceof ObjectNode conditions) {
            conditions.remove("DeletionHeld"); // F24
          }
          return isSuspended(stored) ? object.without("status") : object; // F12
        });
  }
}
