package dev.jackdaw.controller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jackdaw.core.child.CreatedOnce;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.sandbox.Gateway;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

@Tag("cluster")
class UpdatePolicyTest {
  @RegisterExtension final TestBed bed = new TestBed();

  private static final String ONE_SHOT =
      """
      schema: {spec: {value: string | default=one, run: boolean | default=true}}
      resources:
        - id: task
          updatePolicy: CreateOnly
          includeWhen: ["${schema.spec.run}"]
          readyWhen: ["${task.data.?done.hasValue()}"]
          template: {apiVersion: v1, kind: ConfigMap, metadata: {name: task}, data: {k: "${schema.spec.value}"}}
        - id: after
          template: {apiVersion: v1, kind: ConfigMap, metadata: {name: after}, data: {k: "${task.metadata.name}-${schema.spec.value}"}}
      """;

  private static String job(String policy) {
    return """
        schema: {spec: {image: string, note: string | default=one}}
        resources:
          - id: job
            updatePolicy: %s
            template:
              apiVersion: batch/v1
              kind: Job
              metadata: {name: job, annotations: {note: "${schema.spec.note}"}}
              spec:
                suspend: true
                template: {spec: {restartPolicy: Never, containers: [{name: main, image: "${schema.spec.image}"}]}}
        """
        .formatted(policy);
  }

  private final ObjectRef task = bed.configMap("task");
  private final ObjectRef job = bed.ref(TestBed.type("batch/v1", "Job", "jobs", true), "job");

  @Test
  void createOnlyIsNeitherUpdatedNorMadeAgainAndOnlyWhatCompletesMayBeGone() {
    bed.define(ONE_SHOT);
    ObjectRef demo = bed.instance("demo", "{}");
    bed.awaitCondition(demo, "Ready", "False", "is not ready");
    ObjectNode finished = bed.patch(task, "data: {done: 'yes', k: edited}");

    bed.awaitReady(bed.instance("demo", "value: two"));
    assertThat(bed.get(task)).isEqualTo(finished);

    bed.delete(task);
    bed.awaitCondition(demo, "Ready", "False", "has been deleted", "runs to completion");
    bed.annotate(
        demo,
        CreatedOnce.KEY,
        bed.metadata(demo).annotation(CreatedOnce.KEY).replace("ready ", "done "));
    bed.restart();
    bed.awaitReady(bed.instance("demo", "value: three"));
    bed.await(bed.configMap("after"), "data: {k: task-three}");
    assertThat(bed.exists(task)).isFalse();
  }

  @Test
  void oneThatWentUnfinishedIsReportedAndRunsAgainOnlyWhenAsked() {
    bed.define(ONE_SHOT);
    ObjectRef demo = bed.instance("demo", "{}");
    bed.awaitCondition(demo, "Ready", "False", "is not ready");

    bed.delete(task);
    bed.awaitCondition(
        demo, "Ready", "False", "was deleted before it became ready", "jackdaw.dev/created-once");
    assertThat(bed.exists(task)).isFalse();

    bed.patch(demo, "metadata: {annotations: {jackdaw.dev/created-once: null}}");
    bed.await(task, "data: {k: one}");
  }

  @Test
  void oneThatRanAndWasDeletedBeforeItCouldBeRecordedDoesNotRunAgain() {
    ObjectRef demo = diedOnCreatingTheTask();
    bed.annotate(task(), "done", "yes");
    bed.delete(task());

    bed.restart();

    bed.awaitGone(task());
    bed.awaitReady(bed.instance("demo", "note: later"));
    assertThat(bed.exists(task())).isFalse();
    assertThat(bed.metadata(demo).annotation(CreatedOnce.KEY)).contains("ready Job.batch");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void oneThatWasNeverRecordedStillGoesWhenItIsNotWanted(boolean withItsInstance) {
    ObjectRef demo = diedOnCreatingTheTask();
    if (withItsInstance) {
      bed.delete(demo);
    } else {
      bed.instance("demo", "run: false");
    }

    bed.restart();

    bed.awaitGone(withItsInstance ? demo : task());
    assertThat(bed.exists(task())).isFalse();
  }

  private ObjectRef task() {
    return bed.ref(TestBed.JOB, "task");
  }

  private ObjectRef diedOnCreatingTheTask() {
    bed.define(
        """
        schema: {spec: {run: boolean | default=true, note: string}}
        resources:
          - id: task
            updatePolicy: CreateOnly
            includeWhen: ["${schema.spec.run}"]
            readyWhen: ["${task.metadata.?annotations.?done.hasValue()}"]
            template:
              apiVersion: batch/v1
              kind: Job
              metadata: {name: task}
              spec: {suspend: true, template: {spec: {restartPolicy: Never, containers: [{name: main, image: task}]}}}
        """);
    bed.stopWritingOnceCreated(task());
    ObjectRef demo = bed.instance("demo", "{}");
    bed.await(task(), "{}");
    bed.stop();
    assertThat(bed.metadata(demo).annotation(CreatedOnce.KEY)).isEmpty();
    return demo;
  }

  @ParameterizedTest
  @ValueSource(strings = {"${task.metadata.name}", "in the same round"})
  void oneThatWasSeenReadyIsRecordedThoughThePassBreaksOff(String value) {
    bed.restartBehindGateway()
        .decide(
            call ->
                call.isWrite() && call.target().contains("/configmaps/after")
                    ? new Gateway.Action.Reply(502, "bad gateway")
                    : Gateway.Action.FORWARD);
    bed.define(ONE_SHOT.replace("${task.metadata.name}", value));
    ObjectRef demo = bed.instance("demo", "{}");
    bed.await(task, "{}");

    bed.patch(task, "data: {done: 'yes'}");

    TestBed.eventually(
        () ->
            assertThat(bed.metadata(demo).annotation(CreatedOnce.KEY)).contains("ready ConfigMap"));
    assertThat(bed.exists(bed.configMap("after"))).isFalse();
  }

  @Test
  void aJobThatWasPrunedBeforeItEndedRunsAgainWhenItsNameReturns() {
    bed.define(
        job("CreateOnly\n    readyWhen: ['${job.spec.suspend}']")
            .replace("name: job,", "name: \"${schema.spec.image}\","));
    bed.awaitReady(bed.instance("demo", "image: job"));
    bed.awaitReady(bed.instance("demo", "image: next"));
    bed.awaitGone(job);

    bed.awaitReady(bed.instance("demo", "image: job"));

    assertThat(bed.exists(job)).isTrue();
  }

  @Test
  void oneThatWasPrunedIsForgotten() {
    bed.define(ONE_SHOT);
    ObjectRef demo = bed.instance("demo", "{}");
    bed.awaitCondition(demo, "Ready", "False", "is not ready");

    bed.awaitReady(bed.instance("demo", "run: false"));
    bed.awaitGone(task);
    bed.instance("demo", "{run: true, value: two}");

    bed.await(task, "data: {k: two}");
  }

  @Test
  void createOnlyStillGetsItsMarksAndLosesNothingByThem() {
    String graph =
        """
        schema: {spec: {value: string}}
        resources:
          - id: login
            updatePolicy: CreateOnly
            deletionPolicy: %1$s
            template: {apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {k: "${schema.spec.value}"}}
          - id: service
            updatePolicy: CreateOnly
            deletionPolicy: %1$s
            template: {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{name: "${schema.spec.value}", port: 80}]}}
        """;
    ObjectRef login = bed.ref(TestBed.SECRET, "login");
    ObjectRef service = bed.ref(TestBed.type("v1", "Service", "services", true), "web");
    bed.define(graph.formatted("Delete"));
    ObjectRef demo = bed.instance("demo", "value: a");
    bed.awaitReady(demo);
    ObjectNode before = bed.get(service);
    bed.awaitReady(bed.instance("demo", "value: b"));

    bed.define(graph.formatted("Orphan"));
    bed.await(login, "metadata: {annotations: {jackdaw.dev/deletion-policy: Orphan}}");
    bed.delete(demo);
    bed.awaitGone(demo);
    bed.awaitReady(bed.instance("demo", "value: c"));

    bed.await(login, "data: {k: YQ==}");
    assertThat(bed.get(service).path("spec")).isEqualTo(before.path("spec"));
  }

  @Test
  void recreateReplacesForAnImmutableFieldAndForNothingElse() {
    bed.define(job("Recreate"));
    ObjectRef demo = bed.instance("demo", "image: one");
    bed.awaitReady(demo);
    String first = bed.metadata(job).uid();

    bed.awaitReady(bed.instance("demo", "{image: one, note: two}"));
    assertThat(bed.metadata(job).uid()).isEqualTo(first);

    // It changes the immutable template too, but no Job could be made of it.
    bed.instance("demo", "image: ''");
    bed.awaitCondition(demo, "Ready", "False", "image: Required value");
    assertThat(bed.metadata(job).uid()).isEqualTo(first);

    bed.awaitReady(bed.instance("demo", "image: two"));
    assertThat(bed.metadata(job).uid()).isNotEqualTo(first);
    assertThat(bed.get(job).findValuesAsString("image")).containsExactly("two");
  }

  @Test
  void recreateWaitsForTheOldObjectToGo() {
    bed.define(job("Recreate"));
    bed.awaitReady(bed.instance("demo", "image: one"));
    bed.hold(job);

    ObjectRef demo = bed.instance("demo", "image: two");
    bed.awaitCondition(demo, "Ready", "False", "will be created again");
    bed.unhold(job);

    bed.awaitReady(demo);
    assertThat(bed.get(job).findValuesAsString("image")).containsExactly("two");
  }

  @Test
  void recreateDoesNotReplaceWhatItHasYetToAdopt() {
    bed.put(
        job,
        """
        metadata: {annotations: {jackdaw.dev/adoptable: 'true'}}
        spec: {suspend: true, template: {spec: {restartPolicy: Never, containers: [{name: main, image: theirs}]}}}
        """);
    bed.define(job("Recreate"));

    bed.awaitCondition(bed.instance("demo", "image: one"), "Ready", "False", "immutable");
    assertThat(bed.get(job).findValuesAsString("image")).containsExactly("theirs");
  }

  @Test
  void recreateUndoesNeitherAnothersChangeNorAPolicysVerdict() {
    bed.define(
        """
        schema: {spec: {value: string}}
        resources:
          - id: sealed
            updatePolicy: Recreate
            template: {apiVersion: v1, kind: ConfigMap, metadata: {name: sealed}, data: {k: ours}}
          - id: frozen
            updatePolicy: Recreate
            template: {apiVersion: v1, kind: ConfigMap, metadata: {name: frozen, labels: {checked: %s}}, data: {k: "${schema.spec.value}"}}
        """
            .formatted(bed.namespace));
    ObjectRef demo = bed.instance("demo", "value: one");
    bed.awaitReady(demo);
    bed.deny("configmaps", "UPDATE", "Invalid", "'change freeze'");
    TestBed.eventually(
        () ->
            assertThatThrownBy(() -> bed.patch(bed.configMap("frozen"), "{}"))
                .hasMessageContaining("change freeze"));
    ObjectNode frozen = bed.get(bed.configMap("frozen"));

    ObjectNode sealed = bed.patch(bed.configMap("sealed"), "{data: {k: theirs}, immutable: true}");
    bed.instance("demo", "value: two");

    bed.awaitCondition(demo, "Ready", "False", "immutable", "change freeze");
    assertThat(bed.get(bed.configMap("sealed"))).isEqualTo(sealed);
    assertThat(bed.get(bed.configMap("frozen"))).isEqualTo(frozen);
  }

  @Test
  void recreateCarriesIgnoredValuesOver() {
    bed.define(job("Recreate\n    ignoreFields: [spec.parallelism]"));
    bed.awaitReady(bed.instance("demo", "image: one"));
    String first = Metadata.of(bed.patch(job, "spec: {parallelism: 4}")).uid();

    bed.awaitReady(bed.instance("demo", "image: two"));

    assertThat(Metadata.of(bed.await(job, "spec: {parallelism: 4}")).uid()).isNotEqualTo(first);
  }

  @Test
  void createOnlyThatLosesItsLabelsIsNotTakenForGone() {
    bed.define(ONE_SHOT);
    ObjectRef demo = bed.instance("demo", "{}");
    bed.await(task, "data: {k: one}");
    bed.patch(task, "data: {done: 'yes'}");
    bed.awaitReady(demo);
    bed.restart();
    bed.awaitReady(bed.instance("demo", "value: two"));

    bed.patch(task, "metadata: {labels: null}");

    bed.await(task, "{data: {k: one}, metadata: {labels: {kro.run/node-id: task}}}");
  }

  @Test
  void anEditDuringTheRecordOfACreateOnlyChildIsNotCalledReadyUnapplied() {
    bed.restartBehindGateway();
    bed.define(ONE_SHOT.replace("${task.metadata.name}-", ""));
    ObjectRef demo = bed.instance("demo", "{}");
    bed.awaitCondition(demo, "Ready", "False", "is not ready");
    var readyTooSoon = new AtomicBoolean();
    bed.beforeWrite(
        demo,
        "ready ConfigMap",
        () -> {
          bed.instance("demo", "value: two");
          bed.beforeEachWrite(
              () -> {
                // The state is read first, since the child may be written between the two reads.
                if (bed.get(demo).at("/status/state").stringValue().equals("ACTIVE")
                    && !bed.get(bed.configMap("after")).at("/data/k").stringValue().equals("two")) {
                  readyTooSoon.set(true);
                }
              });
        });

    bed.patch(task, "data: {done: 'yes'}");

    bed.await(bed.configMap("after"), "data: {k: two}");
    bed.awaitReady(demo);
    assertThat(readyTooSoon).isFalse();
  }

  @Test
  void aJobRunsAgainOnlyIfItsEditorTookItOut() {
    bed.put(bed.configMap("settings"), "{}");
    bed.define(
        """
        schema: {spec: {run: boolean | default=true}}
        resources:
          - {id: settings, externalRef: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, optional: true}}
          - id: job
            updatePolicy: CreateOnly
            dependsOn: [settings]
            includeWhen: ["${schema.spec.run && settings.metadata.name != ''}"]
            template:
              apiVersion: batch/v1
              kind: Job
              metadata: {name: job}
              spec: {managedBy: example.com/test, template: {spec: {restartPolicy: Never, containers: [{name: main, image: init}]}}}
          - {id: after, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: after}, data: {k: "${job.metadata.name}"}}}
        """);
    ObjectRef demo = bed.instance("demo", "{}");
    bed.awaitReady(demo);
    bed.completeJob(demo, job);

    bed.delete(bed.configMap("settings"));
    bed.awaitGone(job);
    bed.put(bed.configMap("settings"), "{}");
    bed.await(bed.configMap("after"), "{}");
    assertThat(bed.exists(job)).isFalse();

    bed.awaitReady(bed.instance("demo", "run: false"));
    bed.instance("demo", "run: true");
    bed.await(job, "{}");
  }
}
