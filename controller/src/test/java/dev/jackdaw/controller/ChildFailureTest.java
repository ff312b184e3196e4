package dev.jackdaw.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.graph.RevisionAnnotations;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import org.junit.jupiter.api.Test;

/** What becomes of an instance, its parent and its rollout when a child fails. */
class ChildFailureTest extends RolloutFixture {
  @Test
  void aFailedJobFailsItsInstanceAndThatInstancesParentUntilItIsReplaced() {
    ResourceType innerKind =
        TestBed.type(
            bed.kind.kind().apiVersion(), "Inner" + bed.number, "inner" + bed.number + "s", true);
    var innerDefinition = new ObjectRef(KroKinds.DEFINITION, "", "inner" + bed.number);
    bed.submit(
        innerDefinition,
        innerKind,
        """
        schema: {spec: {command: string}}
        resources:
          - id: job
            readiness: Auto
            template:
              apiVersion: batch/v1
              kind: Job
              metadata: {name: "${schema.spec.command}"}
              spec:
                managedBy: example.com/test
                template: {spec: {restartPolicy: Never, containers: [{name: main, image: none}]}}
        """);
    bed.awaitReady(innerDefinition);
    bed.define(
        """
        schema: {spec: {command: string}}
        resources:
          - id: inner
            template: {apiVersion: %s, kind: %s, metadata: {name: inner}, spec: {command: "${schema.spec.command}"}}
          - {id: after, dependsOn: [inner], template: {apiVersion: v1, kind: ConfigMap, metadata: {name: after}}}
        """
            .formatted(innerKind.kind().apiVersion(), innerKind.kind().kind()));
    ObjectRef outer = bed.instance("outer", "command: first");
    ObjectRef inner = bed.ref(innerKind, "inner");
    bed.awaitCondition(inner, "Ready", "False", "is not ready: it has no status yet");
    bed.awaitReady(outer);

    bed.setStatus(
        bed.ref(TestBed.JOB, "first"),
        "conditions: [{type: FailureTarget, status: 'True', reason: BackoffLimitExceeded, message: too often}]");
    bed.awaitCondition(
        outer,
        "Ready",
        "False",
        "resource \"inner\" has failed",
        "/first reports BackoffLimitExceeded: too often");
    bed.await(outer, "status: {state: ERROR}");
    assertThat(bed.metadata(outer).annotations().has(RevisionAnnotations.FAILED_SINCE)).isFalse();

    bed.delete(bed.configMap("after"));
    bed.await(bed.configMap("after"), "kind: ConfigMap");

    bed.instance("outer", "command: second");
    bed.await(inner, "status: {state: IN_PROGRESS}");
    bed.awaitReady(outer);
  }

  @Test
  void aFailedCreateOnlyJobStillFailsItsInstanceOnceItIsDeleted() {
    bed.define(
        """
        schema: {spec: {note: string}}
        resources:
          - id: job
            updatePolicy: CreateOnly
            template:
              apiVersion: batch/v1
              kind: Job
              metadata: {name: job}
              spec:
                managedBy: example.com/test
                template: {spec: {restartPolicy: Never, containers: [{name: main, image: none}]}}
        """);
    ObjectRef demo = bed.instance("demo", "{}");
    ObjectRef job = bed.ref(TestBed.JOB, "job");
    bed.awaitReady(demo);

    // A time to live deletes in the foreground, so the Job lingers until its pods have gone.
    bed.stop();
    bed.setStatus(job, "conditions: [{type: FailureTarget, status: 'True', reason: TooOften}]");
    bed.patch(job, "metadata: {finalizers: [example.com/pods]}");
    bed.delete(job);
    bed.restart();
    bed.awaitCondition(demo, "Ready", "False", "reports TooOften");

    bed.unhold(job);
    bed.awaitCondition(demo, "Ready", "False", "was deleted before it was seen to complete");
  }

  @Test
  void aBatchWithAFailedChildDoesNotWaitForItsDeadline() {
    String failWhen =
        "    failWhen: [{when: \"${main.data.health == 'bad'}\", message: \"it is ${main.data.health}\"}]\n";
    start(graph(PATIENT, 1, "good") + failWhen);

    bed.define(graph(PATIENT, 2, "bad") + failWhen);
    bed.await(instance("a"), "status: {state: ERROR}");
    bed.restart();

    assertThat(
            bed.awaitCondition(bed.definition, "RolledOut", "False", "2 failed on", "it is bad")
                .reason())
        .isEqualTo("BatchFailed");
    assertThat(editions()).isEqualTo("22111");
    String onset = bed.metadata(instance("a")).annotation(RevisionAnnotations.FAILED_SINCE);
    assertThat(onset).startsWith("2@");

    String unchanged =
        "{metadata: {annotations: {%s: '%s'}}, status: {state: ERROR}}"
            .formatted(RevisionAnnotations.FAILED_SINCE, onset);
    bed.replace(instance("a"), "spec: {}");
    bed.await(instance("a"), unchanged);
    Backup backup = Backup.of(bed, bed.configMap("a"), instance("a"));
    backup.destroy();
    backup.restore(Backup.Tool.VELERO);
    bed.restart();
    bed.await(instance("a"), unchanged);

    bed.define(graph(PATIENT, 3, "good") + failWhen);
    bed.awaitCondition(bed.definition, "RolledOut", "True", "revision 3");
    assertThat(bed.metadata(instance("a")).annotations().has(RevisionAnnotations.FAILED_SINCE))
        .isFalse();
  }
}
