package dev.jackdaw.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.plan.Readiness;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.node.ObjectNode;

/** The instances that a deleted definition does not serve. */
@Tag("cluster")
class DeletedDefinitionTest {
  /** Its conditions lack Ready, and one of them is never evaluated. */
  private static final String AUTHORED =
      """
      schema:
        spec: {unset: string}
        status:
          word: ${note.data.word}
          conditions:
            - "${runtime.newCondition({type: 'Seen', status: 'True', reason: note.data.word})}"
            - "${runtime.newCondition({type: 'Never', status: 'True', reason: schema.spec.unset})}"
      resources:
        - id: note
          updatePolicy: CreateOnly
          template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}"}, data: {word: Hello}}
      """;

  @RegisterExtension final TestBed bed = new TestBed();

  @Test
  void aNewInstanceIsRefusedAndHoldsUpNothingAndASuccessorStartsIt() {
    bed.restartWithOptionsOn();
    bed.define(AUTHORED);
    ObjectRef old = bed.instance("old", "{}");
    bed.awaitCondition(old, "Seen", "True");
    bed.delete(bed.definition);
    bed.awaitCondition(bed.definition, "Ready", "False", "1 instance remains");

    ObjectRef late = bed.instance("late", "{}");
    bed.awaitCondition(late, "Ready", "False", "takes no new instances");
    // An instance that has lost its finalizer and records is not new.
    bed.stop();
    bed.replace(old, "spec: {}");
    bed.restartWithOptionsOn();
    bed.await(old, "metadata: {finalizers: [kro.run/finalizer]}");
    bed.delete(old);

    bed.awaitGone(bed.definition);
    bed.await(late, "{metadata: {finalizers: null}, status: {state: ERROR}}");
    assertThat(bed.exists(bed.configMap("old"))).isFalse();
    assertThat(bed.exists(bed.configMap("late"))).isFalse();
    assertThat(bed.metadata(bed.crd).isTerminating()).isFalse();

    bed.define(AUTHORED);
    awaitServed(late);
  }

  @Test
  void anInstanceThatHasChildrenIsNotNewWhicheverIsRestoredFirst() {
    bed.define(AUTHORED);
    ObjectRef kept = bed.instance("kept", "{}");
    ObjectRef applied = bed.instance("applied", "{}");
    ObjectRef early = bed.instance("early", "{}");
    List.of(kept, applied, early).forEach(this::awaitServed);
    ObjectNode backup = bed.get(bed.configMap("early"));
    backup.withObjectProperty("metadata").retain("name", "namespace", "labels", "annotations");
    bed.delete(early);
    bed.awaitGone(early);
    bed.delete(bed.definition);
    bed.stop();
    bed.patch(applied, "metadata: {finalizers: null}");
    bed.delete(applied);
    bed.instance("applied", "{}");
    bed.instance("early", "{}");
    bed.restart();

    awaitServed(applied);
    bed.awaitCondition(early, "Ready", "False", "takes no new instances");
    bed.create(bed.configMap("early").type(), backup);
    awaitServed(early);

    List.of(kept, applied, early).forEach(bed::delete);
    bed.awaitGone(bed.definition);
    assertThat(List.of("kept", "applied", "early")).map(bed::configMap).noneMatch(bed::exists);
  }

  @Test
  void anAbandonedInstanceStopsSayingReadyAndLosesNothing() {
    bed.define(AUTHORED);
    ObjectRef demo = bed.instance("demo", "{}");
    awaitServed(demo);
    ObjectNode child = bed.await(bed.configMap("demo"), "metadata: {finalizers: null}");
    bed.submit(AUTHORED.replace("note.data.word", "note.dta.word"));
    bed.awaitCondition(bed.definition, "Ready", "False");
    assertThat(TestBed.SANDBOX.kubectl("get", "rgd", bed.definition.name()).orThrow())
        .containsPattern("Inactive +False +1 ");

    bed.stop();
    bed.annotate(bed.definition, "jackdaw.dev/abandon-instances", "true");
    bed.delete(bed.definition);
    bed.restartWithOptionsOn();
    bed.awaitGone(bed.definition);

    assertThat(Readiness.of(bed.get(demo)).whyNot().orElseThrow()).contains("has been deleted");
    bed.await(
        demo,
        "{metadata: {finalizers: [kro.run/finalizer]}, status: {state: IN_PROGRESS, word: Hello}}");

    bed.define(AUTHORED);
    awaitServed(demo);
    assertThat(bed.get(bed.configMap("demo"))).isEqualTo(child);
  }

  private void awaitServed(ObjectRef instance) {
    ObjectNode served = bed.await(instance, "status: {state: ACTIVE, word: Hello}");
    assertThat(served.at("/status/conditions").findValuesAsString("type")).containsExactly("Seen");
  }
}
