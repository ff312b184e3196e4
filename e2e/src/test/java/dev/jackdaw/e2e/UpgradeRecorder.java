package dev.jackdaw.e2e;

import static dev.jackdaw.e2e.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Has a released program fill a sandbox, and saves what it stored for {@link UpgradeTest}. The
 * arguments are the file to write, and then the command that starts that program. A file whose name
 * ends in {@code -crossplane.jsonl} gets XRs in place of instances.
 */
final class UpgradeRecorder {
  private static final String COMPLETE =
      """
      {succeeded: 1, startTime: '2026-01-01T00:00:00Z', completionTime: '2026-01-01T00:00:00Z',
       conditions: [{type: SuccessCriteriaMet, status: 'True'}, {type: Complete, status: 'True'}]}
      """;

  private final Sandbox sandbox;
  private final List<String> released;
  private final Namespace shop;

  private UpgradeRecorder(Sandbox sandbox, List<String> released) {
    this.sandbox = sandbox;
    this.released = released;
    shop = new Namespace(sandbox.kubectl(), UpgradeTest.NAMESPACE);
  }

  static void main(String[] arguments) throws IOException {
    boolean ofXrs = arguments[0].endsWith("-crossplane.jsonl");
    try (Sandbox sandbox = Sandbox.start();
        var stored =
            new StoredObjects(
                sandbox, ofXrs ? StoredObjects.OF_CROSSPLANE : StoredObjects.OF_GRAPHS)) {
      var recorder = new UpgradeRecorder(sandbox, List.of(arguments).subList(1, arguments.length));
      if (ofXrs) {
        recorder.fillWithXrs();
      } else {
        recorder.fill();
      }
      stored.save(UpgradeTest.NAMESPACE, Path.of(arguments[0]));
    }
  }

  private void fill() {
    sandbox.install(run("crds"));
    sandbox.kubectl("create", "namespace", shop.name()).orThrow();
    try (var _ =
        Program.start("released", Cluster.against(sandbox.kubeconfig(), command("controller")))) {
      List.of("database", "queue", "store").forEach(name -> shop.define(definition(name)));
      makeDatabases();
      shop.apply(UpgradeTest.instance("Queue", "jobs") + UpgradeTest.instance("Store", "front"));
      List.of("queue/jobs", "store/front", "queue/front-queue").forEach(shop::awaitReady);

      stopDatabasesInTheSecondBatch();
      rollQueuesBack();
      pauseStores();
    }
  }

  private void fillWithXrs() {
    sandbox.install(run("crds", "--crossplane"));
    sandbox.kubectl("create", "namespace", shop.name()).orThrow();
    try (Puppet puppet = Puppet.start();
        var _ =
            Program.start(
                "released",
                Cluster.against(
                    sandbox.kubeconfig(),
                    command(
                        "controller",
                        "--enable-crossplane",
                        "--insecure-functions",
                        puppet.flag())))) {
      CompositeCluster.define(shop, Puppet.BUNDLE);
      Map.of(
              "app", "inner: [c]",
              "edited", "value: other",
              "manual", "crossplane: {compositionUpdatePolicy: Manual}")
          .forEach(
              (name, more) -> {
                shop.apply(Puppet.xr(name, "note: sample, keys: [k], secrets: [a, b], " + more));
                shop.awaitReady("bundle/" + name);
              });
      shop.patch("bundle/inner", "spec: {note: sample}");
      shop.apply(Puppet.composition("bundle").replace("first", "second"));
      for (String name : List.of("app", "edited", "inner")) {
        eventually(
            () ->
                assertThat(shop.get("bundle/" + name).at("/spec/crossplane/compositionRevisionRef"))
                    .isNotEqualTo(
                        shop.get("bundle/manual").at("/spec/crossplane/compositionRevisionRef")));
        shop.awaitReady("bundle/" + name);
      }
    }
  }

  private void makeDatabases() {
    for (String name : List.of("a", "b", "c", "pinned", "retired")) {
      shop.apply(UpgradeTest.instance("Database", name));
      for (String job : List.of("job/" + name + "-setup", "job/" + name + "-migration")) {
        shop.await(job, "kind: Job");
        shop.setStatus(job, COMPLETE);
      }
      shop.awaitReady("database/" + name);
    }
    shop.kubectl("delete", "job", "a-setup", "c-setup", "pinned-setup");
    shop.kubectl("annotate", "database/pinned", "jackdaw.dev/pin-revision=1");
    shop.patch("database/a", "spec: {archive: false, note: edited}");
    shop.awaitReady("database/a");
    // The sandbox has no controller that would take this finalizer off.
    shop.patch("pvc/retired-data", "metadata: {finalizers: null}");
    shop.kubectl("delete", "database/retired", "--timeout=2m");
  }

  private void stopDatabasesInTheSecondBatch() {
    shop.define(secondRevision("database"));
    shop.await("configmap/a-settings", "data: {release: two}");
    shop.patch("configmap/a-settings", "data: {accepted: 'true'}");
    shop.await("database/b", "metadata: {annotations: {jackdaw.dev/reported-revision: '2'}}");
    shop.awaitCondition("database/b", "Ready", "False");
  }

  private void rollQueuesBack() {
    shop.define(secondRevision("queue"));
    shop.await("rgd/queue", "status: {rollout: {phase: RolledBack}}");
    shop.awaitReady("queue/front-queue");
  }

  private void pauseStores() {
    run("rollout", "pause", "store", "--kubeconfig=" + sandbox.kubeconfig());
    shop.define(secondRevision("store"));
    shop.await("rgd/store", "status: {rollout: {phase: Paused, target: 2}}");
    shop.awaitReady("store/front");
  }

  private static String definition(String name) {
    return Checkout.read(UpgradeTest.FOLDER.resolve(name + ".yaml"));
  }

  private static String secondRevision(String name) {
    return definition(name).replace("{release: one}", "{release: two}");
  }

  private String run(String... arguments) {
    Program program = Program.start("released", command(arguments));
    assertThat(program.awaitExit()).as(program.stderr()).isZero();
    return program.stdout();
  }

  private ProcessBuilder command(String... arguments) {
    var words = new ArrayList<>(released);
    words.addAll(List.of(arguments));
    return new ProcessBuilder(words);
  }
}
