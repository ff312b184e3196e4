package dev.jackdaw.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.child.Finalizer;
import dev.jackdaw.core.child.Inventory;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ObjectRef;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.node.ObjectNode;

/** Writes of a replica that paused just before sending them, while a successor went on. */
@Tag("cluster")
class LateWriteTest {
  @RegisterExtension final TestBed bed = new TestBed();

  private static final String OPTIONAL_CHILD =
      """
      schema: {spec: {keep: boolean | default=true}}
      resources:
        - id: data
          includeWhen: ["${schema.spec.keep}"]
          template: {apiVersion: v1, kind: ConfigMap, metadata: {name: data}, data: {k: v}}
      """;
  private static final String TWO_TASKS =
      """
      schema: {spec: {note: string}}
      resources:
        - id: tasks
          updatePolicy: CreateOnly
          forEach: [{name: "${['first', 'second']}"}]
          readyWhen: ["${each.metadata.?annotations.?done.hasValue()}"]
          template:
            apiVersion: batch/v1
            kind: Job
            metadata: {name: "${name}"}
            spec: {suspend: true, template: {spec: {restartPolicy: Never, containers: [{name: main, image: task}]}}}
      """;

  private final ObjectRef first = bed.ref(TestBed.JOB, "first");
  private final ObjectRef second = bed.ref(TestBed.JOB, "second");
  private final ObjectRef data = bed.configMap("data");
  private final String firstIsReady = "ready Job.batch %s/first".formatted(bed.namespace);

  @BeforeEach
  void restartBehindGateway() {
    bed.restartBehindGateway();
  }

  @Test
  void theFinalizerArrivesWithTheInventoryAndKeepsOneAddedMeanwhile() {
    bed.define(OPTIONAL_CHILD);
    ObjectRef demo = bed.ref(bed.kind, "demo");
    bed.beforeWrite(demo, "kro.run/finalizer", () -> bed.hold(demo));
    bed.stopWritingOnce(() -> bed.find(demo).filter(Finalizer::isOn).isPresent());

    bed.instance("demo", "{}");

    ObjectNode claimed =
        bed.await(demo, "metadata: {finalizers: [example.com/hold, kro.run/finalizer]}");
    assertThat(Inventory.listedOn(Metadata.of(claimed)).kinds())
        .containsExactly(TestBed.CONFIG_MAP.kind().groupKind());
    assertThat(bed.exists(data)).isFalse();
  }

  @Test
  void aDeletionSparesAChildThatHasBecomeOrphan() {
    bed.define(OPTIONAL_CHILD);
    bed.awaitReady(bed.instance("demo", "{}"));

    bed.beforeWrite(
        data,
        "DELETE",
        () -> bed.patch(data, "metadata: {annotations: {jackdaw.dev/deletion-policy: Orphan}}"));
    bed.awaitReady(bed.instance("demo", "keep: false"));

    bed.await(data, "{data: {k: v}, metadata: {labels: null}}");
  }

  @Test
  void aDeletionGoesAheadOverAnyOtherChange() {
    bed.define(OPTIONAL_CHILD);
    bed.awaitReady(bed.instance("demo", "{}"));

    bed.beforeWrite(data, "DELETE", () -> bed.patch(data, "data: {more: text}"));
    bed.awaitReady(bed.instance("demo", "keep: false"));

    assertThat(bed.exists(data)).isFalse();
  }

  @Test
  void aRecordOfWhatRanDoesNotReplaceANewerOne() {
    bed.define(TWO_TASKS);
    ObjectRef demo = bed.instance("demo", "{}");
    bed.awaitCondition(demo, "Ready", "False", "is not ready");
    String allReady =
        bed.metadata(demo).annotation("jackdaw.dev/created-once").replace("\ncreated", "\nready");

    bed.beforeWrite(
        demo,
        firstIsReady,
        () -> {
          bed.patch(
              demo,
              "metadata: {annotations: {jackdaw.dev/created-once: \"%s\"}}"
                  .formatted(allReady.replace("\n", "\\n")));
          bed.delete(second);
        });
    bed.annotate(first, "done", "yes");

    bed.awaitReady(demo);
    assertThat(bed.exists(second)).isFalse();
  }

  @Test
  void aRecordOfWhatRanOutlastsAnEditOfItsInstance() {
    bed.define(TWO_TASKS);
    ObjectRef demo = bed.instance("demo", "{}");
    bed.awaitCondition(demo, "Ready", "False", "is not ready");

    bed.beforeWrite(
        demo,
        firstIsReady,
        () -> {
          bed.instance("demo", "note: edited");
          bed.delete(first);
        });
    bed.annotate(first, "done", "yes");
    bed.annotate(second, "done", "yes");

    bed.await(demo, "spec: {note: edited}");
    bed.awaitReady(demo);
  }
}
