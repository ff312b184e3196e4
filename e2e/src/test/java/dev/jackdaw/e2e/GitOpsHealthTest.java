package dev.jackdaw.e2e;

import static dev.jackdaw.e2e.Eventually.eventually;
import static dev.jackdaw.e2e.FluxHealth.CURRENT;
import static dev.jackdaw.e2e.FluxHealth.FAILED;
import static dev.jackdaw.e2e.FluxHealth.IN_PROGRESS;
import static dev.jackdaw.e2e.FluxHealth.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.status.GraphReport;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The health checks for Argo CD and Flux, on what the controller really stores. */
class GitOpsHealthTest {
  private static final String DEFINITION =
      """
      apiVersion: kro.run/v1alpha1
      kind: ResourceGraphDefinition
      metadata: {name: %s}
      spec:
        schema:
          apiVersion: v1
          kind: %s
          spec: {up: boolean | default=true, divisor: integer | default=1, note: string | default=""}
          status: {%s}
        resources:
          - id: main
            readyWhen: ["${main.data.up == 'true' && main.data.edition != 'bad'}"]
            template:
              apiVersion: v1
              kind: ConfigMap
              metadata: {name: "${schema.metadata.name}"}
              data: {edition: first, up: "${string(schema.spec.up)}", share: "${string(1 / schema.spec.divisor)}"}
      """;
  private static final String HOLD = "metadata: {finalizers: [example.com/hold]}";

  private final Namespace namespace = Cluster.shared().newNamespace();

  @BeforeAll
  static void needsLua() {
    assumeTrue(ArgoHealth.LUA != null, "JACKDAW_LUA_BIN is not set");
  }

  @Test
  void aDefinitionIsDegradedByARejectedSpecThoughAnOlderOneServes() {
    String rgd = "rgd/judged";
    expect(create(DEFINITION.formatted("judged", "Judged", "")), "Progressing", UNKNOWN, "Waiting");
    await(rgd, "Healthy", CURRENT, "served");

    expect(edit(rgd, edition("${nowhere.name}")), "Progressing", IN_PROGRESS, "see this spec");
    await(rgd, "Degraded", FAILED, "Instances keep running on revision 1");
    expect(edit(rgd, edition("second")), "Progressing", IN_PROGRESS, "see this spec");
    await(rgd, "Healthy", CURRENT, "served");

    edit(rgd, "{op: remove, path: /spec/schema/spec/note}");
    await(rgd, "Degraded", FAILED, "breaking changes");

    create(instance("Judged", "one"));
    await("judged/one", "Healthy", CURRENT, "ready");
    namespace.kubectl("delete", rgd, "--wait=false");
    namespace.awaitCondition(rgd, "InstancesDeleted", "False");
    expect(namespace.get(rgd), "Progressing", IN_PROGRESS, "deleted");

    create(instance("Judged", "late"));
    await("judged/late", "Degraded", FAILED, "takes no new instances");
    namespace.kubectl("annotate", rgd, "jackdaw.dev/abandon-instances=true");
    await("judged/one", "Progressing", IN_PROGRESS, "nothing reconciles or deletes this instance");
  }

  @Test
  void aDefinitionFollowsItsRolloutWhileReadyStaysTrue() {
    String rgd = "rgd/staged";
    create(DEFINITION.formatted("staged", "Staged", ""));
    edit(rgd, policy("1h", "Pause"));
    await(rgd, "Healthy", CURRENT, "revision 1 is rolled out");
    create(instance("Staged", "a"));
    create(instance("Staged", "b"));
    namespace.await(rgd, "status: {revisions: [{revision: 1, instances: 2, ready: 2, pinned: 0}]}");

    try (Program definitions = watch(rgd);
        Program instances = watch("staged/a")) {
      long generation = Metadata.of(edit(rgd, edition("bad"))).generation();
      await(rgd, "Progressing", IN_PROGRESS, "1 of 2 instances have moved to revision 2");
      await("staged/a", "Progressing", IN_PROGRESS, "edition != 'bad'");
      await("staged/b", "Healthy", CURRENT, "ready");

      steer("pause", "staged");
      await(rgd, "Healthy", CURRENT, "paused");
      steer("resume", "staged");
      edit(rgd, policy("1s", "Pause"));
      await(rgd, "Degraded", FAILED, "paused, since revision 2 was not Ready in time");
      edit(
          rgd,
          policy("1s", "Rollback"),
          edition("bad"),
          "{op: add, path: /spec/resources/0/template/data/extra, value: x}");
      await(rgd, "Degraded", FAILED, "back on revision 1");
      await("staged/a", "Healthy", CURRENT, "ready");
      namespace.awaitReady(rgd);

      // One healthy moment would be enough to let the next wave start, as only the pause may.
      assertThat(versionsSeenBy(definitions))
          .filteredOn(version -> Metadata.of(version).generation() >= generation)
          .filteredOn(version -> !version.at("/status/rollout/paused").booleanValue(false))
          .hasSizeGreaterThan(5)
          .allSatisfy(GitOpsHealthTest::assertNotHealthy);
      assertThat(versionsSeenBy(instances))
          .filteredOn(
              version -> Metadata.of(version).annotation("jackdaw.dev/revision").equals("2"))
          .hasSizeGreaterThan(1)
          .allSatisfy(GitOpsHealthTest::assertNotHealthy);
    }

    edit(rgd, policy("1h", "Rollback"), edition("good"));
    await(rgd, "Healthy", CURRENT, "revision 4 is rolled out");
    steer("undo", "staged");
    await(rgd, "Degraded", FAILED, "back on revision 1, since revision 4 was undone");
  }

  @Test
  void aPauseHoldsNoSyncSoTheFixArrivesBeforeTheResume() {
    String rgd = "rgd/halted";
    create(DEFINITION.formatted("halted", "Halted", ""));
    edit(rgd, policy("1h", "Pause"));
    await(rgd, "Healthy", CURRENT, "revision 1 is rolled out");
    create(instance("Halted", "a"));
    namespace.await(rgd, "status: {revisions: [{revision: 1, instances: 1, ready: 1, pinned: 0}]}");
    steer("pause", "halted");

    // Either tool applies the next commit only once it has stopped waiting for the last.
    edit(rgd, edition("bad"));
    await(rgd, "Healthy", CURRENT, "paused: 0 of 1 instances have moved to revision 2");
    expect(edit(rgd, edition("mended")), "Progressing", IN_PROGRESS, "see this spec");
    await(rgd, "Healthy", CURRENT, "paused: 0 of 1 instances have moved to revision 3");
    namespace.await("configmap/a", "data: {edition: first}");

    assertThat(steer("resume", "halted"))
        .isEqualTo("halted resumed: instances are going to revision 3\n");
    namespace.await("configmap/a", "data: {edition: mended}");
  }

  @Test
  void anInstanceIsHealthyOnlyWhenItsPresentSpecIsReady() {
    String one = "checked/one";
    namespace.define(DEFINITION.formatted("checked", "Checked", ""));
    expect(create(instance("Checked", "one")), "Progressing", UNKNOWN, "Waiting");
    await(one, "Healthy", CURRENT, "ready");

    expect(set(one, "up", false), "Progressing", IN_PROGRESS, "see this spec");
    await(one, "Progressing", IN_PROGRESS, "waiting for resource \"main\"");
    set(one, "divisor", 0);
    await(one, "Degraded", FAILED, "resource \"main\"");
    expect(set(one, "divisor", 1), "Progressing", IN_PROGRESS, "see this spec");
    set(one, "up", true);
    await(one, "Healthy", CURRENT, "ready");

    namespace.kubectl("annotate", one, "kro.run/reconcile=sUsPeNdEd");
    await(one, "Suspended", IN_PROGRESS, "kro.run/reconcile");
    namespace.kubectl("annotate", one, "kro.run/reconcile-", "jackdaw.dev/pin-revision=9");
    await(one, "Degraded", FAILED, "revision 9");

    namespace.patch("configmap/one", HOLD);
    namespace.kubectl("delete", one, "--wait=false");
    namespace.await(one, "status: {state: DELETING}");
    expect(namespace.get(one), "Progressing", IN_PROGRESS, "deleted");
    namespace.patch("configmap/one", "metadata: {finalizers: null}");
  }

  @Test
  void anInstanceWhoseOwnConditionsHaveNoReadyGoesByItsState() {
    String one = "worded/one";
    namespace.define(
        DEFINITION.formatted("worded", "Worded", condition("Serving", "schema.spec.up")));
    create(instance("Worded", "one"));
    await(one, "Healthy", CURRENT, "ready");

    String awkward = "]] \"); error('\\n') -- é";
    expect(
        set(one, "note", Json.NODES.stringNode(awkward)), "Progressing", IN_PROGRESS, "see this");
    set(one, "up", false);
    await(one, "Progressing", IN_PROGRESS, awkward);
    namespace.kubectl("annotate", one, "kro.run/reconcile=suspended");
    await(one, "Suspended", IN_PROGRESS, "kro.run/reconcile");
    namespace.kubectl("annotate", one, "kro.run/reconcile-");
    set(one, "up", true);
    set(one, "divisor", 0);
    await(one, "Degraded", FAILED, "ERROR");
  }

  @Test
  void anInstancesOwnReadyHasToHoldToo() {
    String one = "strict/one";
    namespace.define(
        DEFINITION.formatted("strict", "Strict", condition("Ready", "schema.spec.note == 'go'")));
    create(instance("Strict", "one"));
    namespace.await(one, "status: {state: ACTIVE}");
    expect(namespace.get(one), "Progressing", IN_PROGRESS, "Ready");
    set(one, "note", "go");
    await(one, "Healthy", CURRENT, "ready");
  }

  @Test
  void anInstanceWithNoConditionYetGoesByItsState() {
    String one = "silent/one";
    namespace.define(
        DEFINITION.formatted("silent", "Silent", condition("Seen", "main.data.absent == 'x'")));
    create(instance("Silent", "one"));
    await(one, "Healthy", CURRENT, "ready");
    assertThat(namespace.get(one).at("/status/conditions")).isEmpty();
    set(one, "divisor", 0);
    await(one, "Degraded", FAILED, "ERROR");
  }

  /** The conditions come from the code that the controller writes them with. */
  @Test
  void aGraphGoesByItsCurrentReadyCondition() {
    Condition accepted = Condition.met(GraphReport.ACCEPTED, "Compiled", "");
    var applied = new GraphReport(Condition.met(GraphReport.CONVERGED, "Applied", ""));
    ObjectNode graph = graphWith(accepted, applied);
    expect(graph, "Healthy", CURRENT, "ready");
    graph
        .withArray("/status/conditions")
        .addObject()
        .put("type", "DeletionHeld")
        .put("status", "True")
        .put("observedGeneration", 1);
    expect(graph, "Healthy", CURRENT, "ready");
    graph.withObjectProperty("metadata").put("generation", 2);
    expect(graph, "Progressing", IN_PROGRESS, "see this spec");
    expect(graph.without("status"), "Progressing", UNKNOWN, "see this spec");

    graph = graphWith(accepted, applied);
    graph.withObjectProperty("metadata").put("deletionTimestamp", "2026-01-01T00:00:00Z");
    expect(graph, "Progressing", IN_PROGRESS, "deleted");

    for (String reason : List.of("WaitingForReadiness", "DataPending", "FieldManagerConflict")) {
      var waiting = new GraphReport(Condition.unmet(GraphReport.CONVERGED, reason, "not yet"));
      expect(graphWith(accepted, waiting), "Progressing", IN_PROGRESS, "not yet");
    }
    expect(
        graphWith(accepted, GraphReport.suspended()),
        "Suspended",
        IN_PROGRESS,
        "kro.run/reconcile");
    for (GraphReport.Failure failure :
        EnumSet.complementOf(EnumSet.of(GraphReport.Failure.DELETE))) {
      expect(
          graphWith(accepted, GraphReport.failed(failure, "refused")),
          "Degraded",
          FAILED,
          "refused");
    }
    graph = graphWith(GraphReport.rejected("a typo", true), applied);
    expect(graph, "Degraded", FAILED, "a typo");
    graph.withObjectProperty("metadata").put("generation", 2);
    expect(graph, "Progressing", IN_PROGRESS, "see this spec");
  }

  private static ObjectNode graphWith(Condition accepted, GraphReport report) {
    ObjectNode graph = Json.object().put("apiVersion", "kro.run/v1alpha1").put("kind", "Graph");
    graph.putObject("metadata").put("generation", 1);
    JsonNode conditions = report.conditions(graph, Optional.of(accepted), Instant.EPOCH);
    graph.putObject("status").set("conditions", conditions);
    return graph;
  }

  private void await(String object, String argo, FluxHealth flux, String message) {
    eventually(() -> expect(namespace.get(object), argo, flux, message));
  }

  private static void expect(JsonNode object, String argo, FluxHealth flux, String message) {
    ArgoHealth health = ArgoHealth.of(object);
    assertThat(health.status()).as("%s of %s", health, object).isEqualTo(argo);
    assertThat(health.message()).contains(message);
    assertThat(FluxHealth.of(object)).as("%s", object).isEqualTo(flux);
  }

  private static void assertNotHealthy(JsonNode object) {
    assertThat(ArgoHealth.of(object).status()).isNotEqualTo("Healthy");
    assertThat(FluxHealth.of(object)).isIn(IN_PROGRESS, FAILED);
  }

  /** The object as it was stored, before the controller could see it. */
  private JsonNode create(String manifest) {
    return Json.parse(
        namespace.kubectl("create", "-o", "json", "-f", Ran.file(manifest).toString()));
  }

  /** Likewise. */
  private JsonNode edit(String object, String... operations) {
    String patch = "- " + String.join("\n- ", operations);
    return Json.parse(namespace.kubectl("patch", object, "--type=json", "-o", "json", "-p", patch));
  }

  private JsonNode set(String instance, String field, Object value) {
    return edit(instance, "{op: add, path: /spec/%s, value: %s}".formatted(field, value));
  }

  private String steer(String command, String definition) {
    Ran ran =
        Ran.jackdaw(
            "rollout", command, definition, "--kubeconfig", namespace.client().kubeconfig());
    assertThat(ran.exitCode()).as(ran.stderr()).isZero();
    return ran.stdout();
  }

  private Program watch(String object) {
    Program watch =
        Program.start(
            "watch",
            namespace
                .client()
                .command("-n", namespace.name(), "get", object, "-w", "-o=jsonpath={@}{\"\\n\"}"));
    eventually(() -> assertThat(versionsSeenBy(watch)).isNotEmpty());
    return watch;
  }

  private static List<JsonNode> versionsSeenBy(Program watch) {
    String text = watch.stdout();
    return text.substring(0, text.lastIndexOf('\n') + 1).lines().map(Json::parse).toList();
  }

  private static String edition(String value) {
    return "{op: add, path: /spec/resources/0/template/data/edition, value: '%s'}".formatted(value);
  }

  private static String policy(String deadline, String onFailure) {
    return "{op: add, path: /spec/rollout, value: {batch: 1, progressDeadline: %s, onFailure: %s}}"
        .formatted(deadline, onFailure);
  }

  private static String condition(String type, String test) {
    return """
        conditions: ["${runtime.newCondition({type: '%s', status: %s ? 'True' : 'False', message: schema.spec.note})}"]\
        """
        .formatted(type, test);
  }

  private static String instance(String kind, String name) {
    return "---\n{apiVersion: kro.run/v1, kind: %s, metadata: {name: %s}, spec: {}}"
        .formatted(kind, name);
  }
}
