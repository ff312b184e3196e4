package dev.jackdaw.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ObjectRef;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.node.ObjectNode;

/** A create that the previous leader sent arrives when the present one has moved on. */
class LateCreateTest {
  @RegisterExtension final TestBed bed = new TestBed();

  private static final String KINDS =
      "metadata: {annotations: {applyset.kubernetes.io/contains-group-kinds: '%s'}}";

  private final ObjectRef secret = bed.ref(TestBed.SECRET, "secret");
  private final ObjectRef kept = bed.configMap("kept");
  private ObjectRef demo;

  @BeforeEach
  void converge() {
    bed.define(
        """
        schema: {spec: {secret: boolean | default=true}}
        resources:
          - id: secret
            includeWhen: ["${schema.spec.secret}"]
            template: {apiVersion: v1, kind: Secret, metadata: {name: secret}}
          - id: kept
            deletionPolicy: Orphan
            template: {apiVersion: v1, kind: ConfigMap, metadata: {name: kept}}
        """);
    demo = bed.instance("demo", "{}");
    bed.awaitReady(demo);
  }

  @Test
  void itIsPrunedThoughItsKindHasLeftTheInventory() {
    Runnable lateCreate = createAgain(secret);
    bed.awaitReady(bed.instance("demo", "secret: false"));
    bed.await(demo, KINDS.formatted("ConfigMap"));

    lateCreate.run();

    bed.awaitGone(secret);
    bed.await(demo, KINDS.formatted("ConfigMap"));
  }

  @Test
  void itIsDeletedOrReleasedThoughItsInstanceHasGone() {
    Runnable lateSecret = createAgain(secret);
    Runnable lateOrphan = createAgain(kept);
    bed.delete(demo);
    bed.awaitGone(demo);
    bed.delete(kept);

    lateSecret.run();
    lateOrphan.run();

    bed.awaitGone(secret);
    bed.await(kept, "metadata: {labels: null}");
  }

  @Test
  void itIsDeletedWhileAnotherFinalizerKeepsItsInstance() {
    Runnable lateCreate = createAgain(secret);
    bed.patch(demo, "metadata: {finalizers: [kro.run/finalizer, example.com/hold]}");
    bed.delete(demo);
    bed.await(demo, "metadata: {finalizers: [example.com/hold]}");

    lateCreate.run();

    bed.awaitGone(secret);
  }

  @Test
  void aNamesakeWhoseFinalizerIsRemovedByHandLeavesItsChildren() {
    bed.delete(demo);
    bed.awaitGone(demo);
    bed.awaitReady(bed.instance("demo", "{}"));
    String uid = bed.metadata(secret).uid();
    bed.patch(
        demo,
        "metadata: {annotations: {internal.kro.run/applyset-inventory-hash: edited, kro.run/reconcile: suspended}}");
    bed.delete(demo);
    bed.awaitCondition(demo, "ResourcesReady", "Unknown", "deletion blocked");

    bed.unhold(demo);

    // Its kind's watch has told of the deletion by the time that it tells of this.
    bed.awaitCondition(bed.instance("other", "{}"), "Ready", "False", "different ApplySet");
    bed.stop();
    assertThat(bed.metadata(secret).uid()).isEqualTo(uid);
  }

  private Runnable createAgain(ObjectRef child) {
    Metadata marks = bed.metadata(child);
    ObjectNode manifest = Json.object();
    manifest
        .putObject("metadata")
        .set("labels", marks.labels())
        .set("annotations", marks.annotations());
    return () -> bed.putAs("kro.run/applyset", child, manifest);
  }
}
