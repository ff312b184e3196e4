package dev.jackdaw.e2e;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.RevisionAnnotations;
import dev.jackdaw.sandbox.AuditRecord;
import dev.jackdaw.sandbox.Sandbox;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A hundred instances, through the packaged controller and the command line. */
class RolloutTest {
  private static final int INSTANCES = 100;
  private static final String DEFINITION =
      """
      apiVersion: kro.run/v1alpha1
      kind: ResourceGraphDefinition
      metadata: {name: rolling}
      spec:
        rollout: {batch: 10, progressDeadline: %s, onFailure: Rollback}
        schema: {apiVersion: v1, kind: Rolling}
        resources:
          - id: main
            readyWhen: ["${main.data.edition != 'bad'}"]
            template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}"}, data: {edition: %s}}
      """;

  private final Cluster cluster = Cluster.shared();
  private final Namespace namespace = cluster.newNamespace();

  @Test
  void aBadRevisionTouchesOneBatchThoughTheControllerIsKilledAndAGoodOneReachesAllButThePinned() {
    List<String> names = IntStream.range(0, INSTANCES).mapToObj("app-%02d"::formatted).toList();
    namespace.define(DEFINITION.formatted("1h", "first"));
    namespace.apply(
        names.stream()
            .map(
                "{apiVersion: kro.run/v1, kind: Rolling, metadata: {name: %s}, spec: {}}"
                    ::formatted)
            .collect(joining("\n---\n", "---\n", "")));
    namespace.kubectl("annotate", "rolling/app-50", "jackdaw.dev/pin-revision=1");
    namespace.await(
        "rgd/rolling",
        "status: {revisions: [{revision: 1, instances: 100, ready: 100, pinned: 1}]}");
    Eventually.eventually(() -> assertThat(childWrites(0)).hasSize(INSTANCES));

    namespace.apply(DEFINITION.formatted("1h", "bad"));
    namespace.await("configmap/app-00", "data: {edition: bad}");
    cluster.killController();
    cluster.startController();
    // The deadline is shortened only once the batch has had its reconciles, however long they take.
    String tried = "metadata: {annotations: {%s: '2'}}".formatted(RevisionAnnotations.REPORTED);
    names.subList(0, 10).forEach(name -> namespace.await("rolling/" + name, tried));
    namespace.apply(DEFINITION.formatted("5s", "bad"));

    Ran failed = rollout("status");
    assertThat(failed.exitCode()).as(failed.stderr()).isOne();
    assertThat(failed.stdout())
        .contains("back on revision 1", "/app-09: ", "main.data.edition != 'bad'")
        .containsOnlyOnce("/app-00 is not ready");
    Eventually.eventually(() -> assertThat(holding("first")).isEqualTo(names));
    Eventually.eventually(
        () ->
            assertThat(childWrites(INSTANCES)).hasSize(20).hasSameElementsAs(names.subList(0, 10)));

    Ran diff = run("diff", Ran.file(DEFINITION.formatted("1h", "good")));
    assertThat(diff.stdout())
        .as(diff.stderr())
        .contains("99 instances: update ConfigMap", "-   first");

    namespace.apply(DEFINITION.formatted("1h", "good"));
    Ran complete = rollout("status", "--revision=3");
    assertThat(complete.exitCode()).as(complete.stdout()).isZero();
    assertThat(complete.stdout())
        .endsWith("[########################] 99/99 revision 3 is rolled out\n");
    assertThat(holding("first")).containsExactly("app-50");
    assertThat(holding("good")).hasSize(INSTANCES - 1);
    assertThat(run("explain", "rolling/app-50").stdout()).contains("revision 1");
    assertThat(rollout("history").stdout().replaceAll("\\S+Z", "TIME").replaceAll(" +", " "))
        .isEqualTo(
            """
        REVISION CREATED ROLE INSTANCES READY PINNED CHANGES
        1 TIME previous 1 1 1 -
        2 TIME - 0 0 0 ~main
        3 TIME stable 99 99 0 ~main
        """);

    assertThat(rollout("undo", "--to-revision=7").stderr()).contains("there is no revision 7");
    assertThat(rollout("pause").stdout()).isEqualTo("rolling paused\n");
    assertThat(rollout("resume").stdout())
        .isEqualTo("rolling resumed: instances are going to revision 3\n");
    assertThat(rollout("undo").stdout()).isEqualTo("rolling is going to revision 1\n");
    assertThat(rollout("status", "-o", "json").json().path("outcome").asString()).isEqualTo("done");
    assertThat(holding("first")).isEqualTo(names);
    assertThat(namespace.get("rgd/rolling").path("spec").toString()).contains("good");
  }

  @Test
  void theCommandsSayWhyARolloutWaitsAndWhyAnUndoIsRefused() {
    String definition =
        """
        apiVersion: kro.run/v1alpha1
        kind: ResourceGraphDefinition
        metadata: {name: vaults}
        spec:
          rollout: {batch: 1}
          schema: {apiVersion: v1, kind: Vault, spec: {size: %s}}
          resources:
            - {id: key, template: {apiVersion: v1, kind: Secret, metadata: {name: %s}}}
        """;
    namespace.define(definition.formatted("string", "key"));
    namespace.apply("{apiVersion: kro.run/v1, kind: Vault, metadata: {name: one}, spec: {}}");
    namespace.await(
        "rgd/vaults", "status: {revisions: [{revision: 1, instances: 1, ready: 1, pinned: 0}]}");

    namespace.apply(definition.formatted("string | default=small", "other"));
    namespace.await("rgd/vaults", "status: {rollout: {phase: Paused}}");
    assertThat(run("rollout", "status", "vaults", "--watch=false").stdout())
        .contains("revision 2 would delete 1 object: Secret", "jackdaw prune approve vaults");
    Ran resumed = run("rollout", "resume", "vaults");
    assertThat(resumed.exitCode()).isOne();
    assertThat(resumed.stderr()).contains("the rollout is still paused");

    assertThat(run("prune", "approve", "vaults").exitCode()).isZero();
    assertThat(run("rollout", "status", "vaults", "--timeout=2m").exitCode()).isZero();
    namespace.await("vault/one", "spec: {size: small}");
    Ran undone = run("rollout", "undo", "vaults");
    assertThat(undone.exitCode()).isOne();
    assertThat(undone.stderr())
        .contains("cannot return to revision 1", "spec.size gained a default");
  }

  private List<String> childWrites(int skipped) {
    return cluster.controllerRequests(namespace).stream()
        .filter(request -> request.isWrite() && request.resource().equals("configmaps"))
        .skip(skipped)
        .map(AuditRecord::name)
        .toList();
  }

  private List<String> holding(String edition) {
    return namespace
        .get("configmaps")
        .path("items")
        .valueStream()
        .filter(child -> child.at("/data/edition").asString("").equals(edition))
        .map(child -> Metadata.of(child).name())
        .toList();
  }

  private Ran rollout(String command, String... options) {
    return run(
        Stream.concat(Stream.of("rollout", command, "rolling"), Stream.of(options)).toArray());
  }

  private Ran run(Object... arguments) {
    List<String> where =
        arguments[0].equals("rollout") ? List.of() : List.of("-n", namespace.name());
    return Ran.jackdaw(
        Stream.of(
                List.of(arguments), where, List.of("--kubeconfig=" + Sandbox.shared().kubeconfig()))
            .flatMap(List::stream)
            .toArray());
  }
}
