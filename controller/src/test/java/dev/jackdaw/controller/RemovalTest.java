package dev.jackdaw.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.rest.ListOptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.node.ObjectNode;

/** Pruning, and the deletion of instances. */
@Tag("cluster")
class RemovalTest {
  @RegisterExtension final TestBed bed = new TestBed();

  private static final String KINDS = "applyset.kubernetes.io/contains-group-kinds";

  @Test
  void f22DeletionGoesDependentsFirstAndWaitsWithNoRequest() {
    bed.define(ConvergenceTest.CHAIN);
    ObjectRef demo = bed.instance("demo", "{}");
    bed.awaitReady(demo);
    bed.hold(bed.configMap("b"));

    bed.delete(demo);
    var waiting =
        bed.awaitCondition(demo, "ResourcesReady", "Unknown", "ConfigMap " + bed.namespace + "/b");
    assertThat(waiting.reason()).isEqualTo("UnderDeletion");
    bed.await(demo, "status: {state: DELETING, last: one}");
    assertThat(bed.metadata(bed.configMap("a")).isTerminating()).isFalse();
    bed.unhold(bed.configMap("b"));
    bed.awaitGone(demo);

    TestBed.eventually(
        () ->
            assertThat(bed.requests().stream().skip(5))
                .containsExactly(
                    "delete configmaps/c",
                    "delete configmaps/b",
                    "update instance/demo/status",
                    "delete configmaps/a",
                    "patch instance/demo"));
  }

  @Test
  void f16PruningWaitsBetweenWavesAndNarrowsTheInventoryLast() {
    bed.define(
        """
        schema: {spec: {enabled: boolean}}
        resources:
          - id: base
            includeWhen: ["${schema.spec.enabled}"]
            template: {apiVersion: v1, kind: Secret, metadata: {name: base}}
          - {id: top, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: top}, data: {on: "${base.metadata.name}"}}}
        """);
    ObjectRef demo = bed.instance("demo", "enabled: true");
    bed.awaitReady(demo);
    ObjectRef base = bed.ref(TestBed.type("v1", "Secret", "secrets", true), "base");
    bed.hold(bed.configMap("top"));

    bed.instance("demo", "enabled: false");
    bed.awaitCondition(demo, "ResourcesReady", "True", "pruning is waiting for ConfigMap");
    assertThat(bed.metadata(bed.configMap("top")).isTerminating()).isTrue();
    assertThat(bed.metadata(base).isTerminating()).isFalse();
    assertThat(bed.metadata(demo).annotation(KINDS)).isEqualTo("ConfigMap,Secret");

    bed.unhold(bed.configMap("top"));
    bed.awaitGone(base);
    bed.await(demo, "metadata: {annotations: {%s: ''}}".formatted(KINDS));
  }

  @Test
  void f13AWaitingNodeDoesNotStopOtherPruning() {
    bed.define(
        """
        schema: {spec: {names: "[]string", unset: string}}
        resources:
          - {id: waits, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: waits}, data: {k: "${schema.spec.unset}"}}}
          - id: notes
            forEach: [{name: "${schema.spec.names}"}]
            template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${name}"}}
        """);
    ObjectRef demo = bed.instance("demo", "names: [one, two]");
    bed.awaitCondition(demo, "Ready", "False", "unresolved", "data pending", "schema.spec.unset");

    bed.instance("demo", "names: [one]");

    bed.awaitGone(bed.configMap("two"));
    assertThat(bed.exists(bed.configMap("one"))).isTrue();
  }

  @Test
  void anObjectSurvivesItsNodesRenamingEvenWhileTheNewNodeWaits() {
    String spec =
        """
        schema: {spec: {value: string, tick: integer}}
        resources:
          - {id: %s, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: data}, data: {k: "%s"}}}
        """;
    bed.define(spec.formatted("before", "fixed"));
    ObjectRef demo = bed.instance("demo", "{}");
    bed.awaitReady(demo);
    String uid = bed.metadata(bed.configMap("data")).uid();

    bed.define(spec.formatted("after", "${schema.spec.value}"));
    bed.awaitCondition(demo, "Ready", "False", "schema.spec.value");
    bed.instance("demo", "value: given");

    bed.await(
        bed.configMap("data"),
        "metadata: {uid: '%s', labels: {kro.run/node-id: after}}".formatted(uid));
  }

  @Test
  void f20AJobsPodsGoWithIt() {
    bed.define(
        """
        resources:
          - id: job
            template:
              apiVersion: batch/v1
              kind: Job
              metadata: {name: job}
              spec: {template: {spec: {restartPolicy: Never, containers: [{name: task, image: task}]}}}
        """);
    ObjectRef demo = bed.instance("demo", "{}");
    ListOptions pods =
        ListOptions.all(TestBed.type("v1", "Pod", "pods", true)).inNamespace(bed.namespace);
    TestBed.eventually(() -> assertThat(bed.list(pods)).hasSize(1));

    bed.delete(demo);

    TestBed.eventually(() -> assertThat(bed.list(pods)).isEmpty());
  }

  @Test
  void f19AnInstanceWithNoInventoryIsDeletedWithItsChildren() {
    bed.define(ConvergenceTest.CHAIN);
    ObjectRef demo = bed.instance("demo", "{}");
    bed.awaitReady(demo);
    bed.stop();
    bed.patch(
        demo,
        "metadata: {labels: null, annotations: null, finalizers: [kro.run/finalizer, example.com/other]}");
    // A label alone proves nothing, though it is all that kro 0.4 left on a child.
    ObjectNode labelled =
        bed.put(
            bed.configMap("labelled"),
            "metadata: {labels: {kro.run/instance-id: '%s'}}".formatted(bed.metadata(demo).uid()));
    bed.put(bed.configMap("theirs"), "data: {owner: a-person}");
    assertThat(bed.exists(bed.configMap("a"))).isTrue();
    bed.delete(demo);

    bed.restart();

    bed.await(demo, "metadata: {finalizers: [example.com/other]}");
    assertThat(bed.exists(bed.configMap("a"))).isFalse();
    assertThat(bed.get(bed.configMap("labelled"))).isEqualTo(labelled);
    assertThat(bed.exists(bed.configMap("theirs"))).isTrue();
  }

  @Test
  void anEditedInventoryBlocksDeletionUntilItIsMended() {
    bed.define(ConvergenceTest.CHAIN);
    ObjectRef demo = bed.instance("demo", "{}");
    bed.awaitReady(demo);
    bed.stop();
    bed.patch(demo, "metadata: {annotations: {%s: Secret}}".formatted(KINDS));
    bed.delete(demo);

    bed.restart();
    bed.awaitCondition(demo, "ResourcesReady", "Unknown", "deletion blocked", KINDS);
    bed.patch(demo, "metadata: {annotations: {%s: ConfigMap}}".formatted(KINDS));

    bed.awaitGone(demo);
    assertThat(bed.exists(bed.configMap("a"))).isFalse();
  }

  @Test
  void anInventoryCopiedFromAnotherInstanceGetsNoFinalizer() {
    bed.define(ConvergenceTest.CHAIN);
    ObjectRef copy = bed.ref(bed.kind, "copy");

    bed.put(copy, "metadata: {labels: {applyset.kubernetes.io/id: applyset-another-v1}}");

    bed.awaitCondition(
        copy,
        "InstanceManaged",
        "False",
        "the finalizer is not added, because the ApplySet inventory is invalid");
    bed.await(copy, "{status: {state: ERROR}, metadata: {finalizers: null}}");
    assertThat(bed.exists(bed.configMap("a"))).isFalse();
  }
}
