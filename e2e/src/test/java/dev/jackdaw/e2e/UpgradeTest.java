package dev.jackdaw.e2e;

import static dev.jackdaw.e2e.Eventually.eventually;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Starts today's controller on what a released one stored, as {@link UpgradeRecorder} saved it. */
class UpgradeTest {
  static final Path FOLDER = Checkout.path("e2e/src/test/upgrade");
  static final String NAMESPACE = "shop";

  private static final String HELD = "jackdaw.dev/held-deletions";
  private static final String CONTROLLER = "system:serviceaccount:default:controller";

  /** The release in each instance's settings, as they were saved. */
  private static final Map<String, String> RELEASES =
      Map.of(
          "a", "two",
          "b", "two",
          "c", "one",
          "pinned", "one",
          "jobs", "one",
          "front", "one",
          "front-queue", "one");

  @AutoClose private final Sandbox sandbox = Sandbox.start(Sandbox.Options.defaults().withAudit());
  private final Namespace shop = new Namespace(sandbox.kubectl(), NAMESPACE);
  private final List<JsonNode> format1 = StoredObjects.savedIn(FOLDER.resolve("format-1.jsonl"));

  @Test
  void fromFormat1NothingIsDeletedOrRunAgainAndTheRolloutCompletes() {
    try (var stored = new StoredObjects(sandbox)) {
      sandbox.kubectl("create", "namespace", NAMESPACE).orThrow();
      stored.load(format1);
      Map<String, JsonNode> before = essentials(stored);
      assertThat(before).containsKey("Job/b-setup").doesNotContainKey("Job/a-setup");
      List<JsonNode> orphans = releasedOrphans();
      Path kubeconfig = installTodaysRelease();
      expectTheNewCrd(before, stored);

      try (var _ = startController(kubeconfig, RELEASES)) {
        assertRolloutsStandWhereTheyDid();
        finishTheRollout();
      }
      // Once more, on the records that today's controller has added.
      var rolledOut = new HashMap<>(RELEASES);
      rolledOut.put("c", "two");
      try (var _ = startController(kubeconfig, rolledOut)) {
        assertThat(essentials(stored)).isEqualTo(before);
        assertThat(releasedOrphans()).isEqualTo(orphans);
        assertNothingWasCreatedDeletedOrHeld(stored);

        assertAnInstancesOwnEditStillPrunes();
        assertAReleasedOrphanIsTakenBack();
      }
    }
  }

  @Test
  void whatFormat1DoesNotRecordIsNotGuessed() {
    // As a webhook would have. Nothing says what was rendered for this Recreate child.
    format1.stream()
        .filter(one -> Metadata.of(one).name().equals("pinned-migration"))
        .forEach(
            job -> job.withObject("/spec/template/spec/containers/0").put("image", "mirror/job"));
    try (var stored = new StoredObjects(sandbox)) {
      sandbox.kubectl("create", "namespace", NAMESPACE).orThrow();
      stored.load(format1);
      Map<String, JsonNode> before = essentials(stored);
      Path kubeconfig = installTodaysRelease();
      expectTheNewCrd(before, stored);
      // Nor does anything say whether this edit, or a changed default, made the Secret unwanted.
      shop.patch("database/c", "spec: {users: [reader]}");

      try (var _ = startController(kubeconfig, RELEASES)) {
        awaitHeld("database/pinned", "pinned-migration");
        awaitHeld("database/c", "c-writer");
        assertThat(essentials(stored)).isEqualTo(before);
      }
    }
  }

  @Test
  void fromFormat1NoComposedResourceIsDeletedOrMadeAgain() {
    try (var stored = new StoredObjects(sandbox, StoredObjects.OF_CROSSPLANE);
        Puppet puppet = Puppet.start()) {
      sandbox.kubectl("create", "namespace", NAMESPACE).orThrow();
      stored.load(StoredObjects.savedIn(FOLDER.resolve("format-1-crossplane.jsonl")));
      Map<String, JsonNode> before = essentials(stored);
      ProcessBuilder command =
          Program.jackdaw(
              "controller", "--enable-crossplane", "--insecure-functions", puppet.flag());
      Path kubeconfig = installTodaysRelease("--crossplane");
      expectTheNewCrd(before, stored);
      // Nothing says that this edit is why the Secret is no longer composed.
      shop.patch("bundle/edited", "spec: {secrets: [a]}");

      try (var _ = Program.start("upgraded", Cluster.against(kubeconfig, command))) {
        awaitHeld("bundle/edited", composed("secrets", "edited", "b"));
        for (String xr : List.of("bundle/app", "bundle/inner", "bundle/manual")) {
          shop.awaitCondition(xr, "CompositionSelected", "True"); // The release had no such one.
          shop.awaitReady(xr);
          assertThat(Metadata.of(shop.get(xr)).annotations().has(HELD)).isFalse();
        }
        eventually(
            () ->
                assertThat(Metadata.of(shop.get("crd/bundles.test.jackdaw.dev")).controllerUid())
                    .isEmpty());
        shop.await("cm/" + composed("configmaps", "manual", "k"), "data: {edition: first}");
        shop.await("cm/" + composed("configmaps", "app", "k"), "data: {edition: second}");
        assertThat(essentials(stored)).isEqualTo(before);
        assertNothingWasCreatedOrDeleted();

        String unwanted = composed("secrets", "manual", "b");
        shop.patch("bundle/manual", "spec: {secrets: [a]}");
        shop.awaitAbsent("secret/" + unwanted);
        shop.apply(Puppet.composition("bundle").replace("kind: Input", "kind: Input, omit: a"));
        awaitHeld("bundle/app", composed("secrets", "app", "a"));
      }
    }
  }

  /** Installing today's CRDs adds one that the release did not have. */
  private void expectTheNewCrd(Map<String, JsonNode> expected, StoredObjects stored) {
    String graphs = "CustomResourceDefinition/graphs.kro.run";
    assertThat(expected.put(graphs, essentials(stored).get(graphs))).isNull();
  }

  private String composed(String kinds, String xr, String key) {
    return Metadata.of(CompositeCluster.composed(shop, kinds, xr).get(key)).name();
  }

  private void awaitHeld(String instance, String object) {
    eventually(() -> assertThat(Metadata.of(shop.get(instance)).annotation(HELD)).contains(object));
  }

  private Path installTodaysRelease(String... flags) {
    ProcessBuilder command = Program.jackdaw("crds");
    command.command().addAll(List.of(flags));
    Program crds = Program.start("crds", command);
    assertThat(crds.awaitExit()).isZero();
    sandbox.install(crds.stdout());
    sandbox.kubectl("create", "serviceaccount", "controller").orThrow();
    String role = "--clusterrole=cluster-admin";
    sandbox
        .kubectl("create", "clusterrolebinding", "controller", role, "--user=" + CONTROLLER)
        .orThrow();
    return sandbox.kubeconfigFor("default", "controller");
  }

  /** Returns once it has reconciled these instances, which it shows by repairing their settings. */
  private Program startController(Path kubeconfig, Map<String, String> releases) {
    releases.keySet().forEach(name -> shop.patch(settings(name), "data: {release: edited}"));
    Program controller =
        Program.start("upgraded", Cluster.against(kubeconfig, Program.jackdaw("controller")));
    releases.forEach(this::awaitRelease);
    return controller;
  }

  private void assertRolloutsStandWhereTheyDid() {
    List.of("database/a", "database/c", "database/pinned", "queue/jobs", "store/front")
        .forEach(shop::awaitReady);
    shop.awaitCondition("database/b", "Ready", "False");
    shop.await("rgd/database", "status: {rollout: {phase: Progressing, stable: 1, target: 2}}");
    assertTheOthersHaveNotMoved();
  }

  private void finishTheRollout() {
    for (String name : List.of("b", "c")) {
      awaitRelease(name, "two");
      shop.patch(settings(name), "data: {accepted: 'true'}");
      shop.awaitReady("database/" + name);
    }
    shop.await("rgd/database", "status: {rollout: {phase: Complete, stable: 2}}");
    shop.awaitCondition("rgd/database", "RolledOut", "True");
    assertTheOthersHaveNotMoved();
  }

  private void assertTheOthersHaveNotMoved() {
    shop.await("rgd/queue", "status: {rollout: {phase: RolledBack, stable: 1}}");
    shop.await("rgd/store", "status: {rollout: {phase: Paused, stable: 1}}");
    List.of("pinned", "jobs", "front", "front-queue").forEach(name -> awaitRelease(name, "one"));
  }

  private void assertNothingWasCreatedDeletedOrHeld(StoredObjects stored) {
    assertNothingWasCreatedOrDeleted();
    assertThat(stored.list(NAMESPACE)).noneMatch(one -> Metadata.of(one).annotations().has(HELD));
  }

  private void assertNothingWasCreatedOrDeleted() {
    assertThat(sandbox.auditLog())
        .filteredOn(request -> request.user().equals(CONTROLLER) && request.isWrite())
        .filteredOn(request -> !request.resource().matches("events|selfsubject.*"))
        .isNotEmpty()
        .noneMatch(request -> request.verb().startsWith("delete") || request.code() == 201);
  }

  private void assertAnInstancesOwnEditStillPrunes() {
    shop.patch("database/c", "spec: {users: [reader]}");
    shop.awaitAbsent("secret/c-writer");
    shop.awaitReady("database/c");
  }

  private void assertAReleasedOrphanIsTakenBack() {
    String uid = Metadata.of(shop.get("pvc/retired-archive")).uid();
    shop.apply(instance("Database", "retired"));
    eventually(
        () -> {
          Metadata archive = Metadata.of(shop.get("pvc/retired-archive"));
          assertThat(archive.label("kro.run/instance-name")).isEqualTo("retired");
          assertThat(archive.uid()).isEqualTo(uid);
        });
  }

  private List<JsonNode> releasedOrphans() {
    List<JsonNode> orphans = List.of(shop.get("pvc/a-archive"), shop.get("pvc/retired-archive"));
    assertThat(orphans)
        .allMatch(one -> Metadata.of(one).annotations().has("jackdaw.dev/released-by"));
    return orphans;
  }

  /** Each object's UID, whether it is being deleted, and the values of a Secret. */
  private static Map<String, JsonNode> essentials(StoredObjects stored) {
    return stored.list(NAMESPACE).stream()
        .collect(
            toMap(
                one -> Json.text(one.path("kind")) + "/" + Metadata.of(one).name(),
                one ->
                    Json.array()
                        .add(Metadata.of(one).uid())
                        .add(Metadata.of(one).isTerminating())
                        .add(
                            Json.text(one.path("kind")).equals("Secret")
                                ? one.get("data")
                                : null)));
  }

  private void awaitRelease(String instance, String release) {
    shop.await(settings(instance), "data: {release: %s}".formatted(release));
  }

  private static String settings(String instance) {
    return "configmap/" + instance + "-settings";
  }

  static String instance(String kind, String name) {
    return "---\n{apiVersion: kro.run/v1alpha1, kind: %s, metadata: {name: %s}, spec: {}}\n"
        .formatted(kind, name);
  }
}
