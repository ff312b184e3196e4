package dev.jackdaw.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.RevisionAnnotations;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** A mutating webhook stores something other than what we applied. */
@Tag("cluster")
class MutatedChildTest {
  @RegisterExtension final TestBed bed = new TestBed();

  @Test
  void aJobWhoseImageIsRewrittenIsReplacedOnlyWhenItsTemplateChanges() throws Exception {
    ObjectRef job = bed.ref(TestBed.JOB, "job");
    try (var _ =
        new MutatingWebhook(
            bed,
            TestBed.JOB,
            "CREATE",
            "[{op: replace, path: /spec/template/spec/containers/0/image, value: mirrored}]",
            "job probe --image=any")) {
      bed.define(
          """
          schema: {spec: {image: string, note: string | default=one}}
          resources:
            - id: job
              updatePolicy: Recreate
              template:
                apiVersion: batch/v1
                kind: Job
                metadata: {name: job, annotations: {note: "${schema.spec.note}"}}
                spec:
                  suspend: true
                  template: {spec: {restartPolicy: Never, containers: [{name: main, image: "${schema.spec.image}"}]}}
          """);
      bed.awaitReady(bed.instance("demo", "image: one"));
      String first = bed.metadata(job).uid();

      bed.restart();
      bed.awaitReady(bed.instance("demo", "{image: one, note: two}"));
      bed.await(job, "metadata: {uid: '%s', annotations: {note: two}}".formatted(first));

      bed.awaitReady(bed.instance("demo", "image: two"));
      assertThat(bed.metadata(job).uid()).isNotEqualTo(first);
    }
  }

  @Test
  void whatAWebhookChangesInTheLastWriteToAnInstanceIsReconciled() throws Exception {
    bed.define(RolloutFixture.graph(RolloutFixture.PATIENT, 1, "good"));
    ObjectRef demo = bed.ref(bed.kind, "demo");
    // The create is left alone, and so is each update but the one that records the report.
    String condition =
        "request.name == 'probe' || '%s' in object.metadata.?annotations.orValue({})"
            .formatted(RevisionAnnotations.REPORTED);
    try (var _ =
        new MutatingWebhook(
            bed,
            List.of(bed.kind, TestBed.CONFIG_MAP),
            "CREATE, UPDATE",
            condition,
            "[{op: add, path: /spec, value: {note: mutated}}]",
            "configmap probe")) {
      bed.instance("demo", "{}");

      bed.await(demo, "spec: {note: mutated}");
      bed.await(bed.configMap("demo"), "data: {note: mutated}");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"CREATE", "CREATE, UPDATE"})
  void aChildWhoseLabelsAreReplacedIsUpdatedPrunedAndDeleted(String operations) throws Exception {
    try (var _ =
        new MutatingWebhook(
            bed,
            TestBed.CONFIG_MAP,
            operations,
            "[{op: add, path: /metadata/labels, value: {team: shop}}]",
            "configmap probe")) {
      bed.define(
          """
          schema: {spec: {names: "[]string", note: string | default=one}}
          resources:
            - id: notes
              forEach: [{name: "${schema.spec.names}"}]
              template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${name}"}, data: {note: "${schema.spec.note}"}}
          """);
      ObjectRef demo = bed.instance("demo", "names: [a, b]");
      bed.awaitReady(demo);
      bed.awaitReady(bed.instance("demo", "{names: [a, b], note: two}"));
      bed.await(bed.configMap("a"), "data: {note: two}");
      bed.awaitCondition(bed.instance("rival", "names: [b]"), "Ready", "False", "belongs to");
      bed.delete(bed.ref(bed.kind, "rival"));

      bed.stop();
      bed.instance("demo", "names: [b]");
      bed.restart();
      bed.awaitGone(bed.configMap("a"));

      bed.stop();
      bed.delete(demo);
      bed.restart();
      bed.awaitGone(demo);
      assertThat(bed.exists(bed.configMap("b"))).isFalse();
    }
  }

  @Test
  void suchAChildGoesWithItsInstanceThoughTheControllerDiedJustAfterCreatingIt() throws Exception {
    bed.define(
        "resources: [{id: note, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: note}}}]");
    ObjectRef demo = bed.instance("demo", "{}");
    ObjectRef note = bed.configMap("note");
    bed.awaitReady(demo);
    bed.stop();
    ObjectNode manifest = Json.object();
    manifest.putObject("metadata").set("labels", bed.metadata(note).labels());
    bed.delete(note);
    try (var _ =
        new MutatingWebhook(
            bed,
            TestBed.CONFIG_MAP,
            "CREATE",
            "[{op: add, path: /metadata/labels, value: {team: shop}}]",
            "configmap probe")) {
      bed.putAs("kro.run/applyset", note, manifest);
    }

    bed.delete(demo);
    // As after a first attempt whose request failed.
    bed.setStatus(demo, "state: DELETING");
    bed.restart();

    bed.awaitGone(demo);
    assertThat(bed.exists(note)).isFalse();
  }
}
