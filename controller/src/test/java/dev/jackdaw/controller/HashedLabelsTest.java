package dev.jackdaw.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.child.ApplySet;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.rest.ListOptions;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.node.ObjectNode;

/** Children as kro 0.10 and earlier releases of Jackdaw label them, written out by hand. */
@Tag("cluster")
class HashedLabelsTest {
  private static final String MANAGER = "kro.run/applyset";

  /** It serves as the instance's name and as a resource's id. */
  private static final String LONG = "a".repeat(64);

  private static final String HASHED = "h-ffe054fe7ae0cb6dc65c3af9b61d5209f439851d";
  private static final String SHORTENED = "a".repeat(52) + "-ffe054fe7a";

  private static final String DEFINITION =
      """
      schema:
        spec: {names: "[]string"}
        status: {answer: "${kept.data.answer}", note: "${kept.data.note}"}
      resources:
        - id: %s
          forEach: [{name: "${schema.spec.names}"}]
          template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${name}"}}
        - id: kept
          template:
            apiVersion: v1
            kind: ConfigMap
            metadata: {name: kept, annotations: {kro.run/deletion-policy: Orphaned}}
            data: {answer: "42"}
      """
          .formatted(LONG);

  @RegisterExtension final TestBed bed = new TestBed();

  @Test
  void whatKro010LeavesIsTakenOverWithNoChildRewritten() {
    bed.define(DEFINITION);
    ObjectRef instance = bed.instance(LONG, "names: [one]");
    bed.awaitReady(instance);
    ObjectRef one = bed.configMap("one");
    ObjectRef kept = bed.configMap("kept");
    String inFull =
        "internal.kro.run/instance-name: %s, internal.kro.run/node-path: ".formatted(LONG);
    bed.await(one, "metadata: {annotations: {%s}}".formatted(inFull + LONG));
    bed.await(kept, "metadata: {annotations: {%s}}".formatted(inFull + "null"));
    assertThat(bed.eventMessages("InstanceLabelEncoded"))
        .isNotEmpty()
        .allMatch(message -> message.contains("kro.run/instance-name=" + HASHED));
    TestBed.eventually(
        () ->
            assertThat(
                    bed.list(
                        ListOptions.all(TestBed.type("v1", "Event", "events", true))
                            .withField("involvedObject.name=" + bed.definition.name())))
                .anyMatch(
                    event ->
                        Json.text(event.path("reason")).equals("NodeIDEncoded")
                            && Json.text(event.path("message"))
                                .contains("kro.run/node-id=" + HASHED)));

    bed.stop();
    List.of(one, kept).forEach(bed::delete);
    List<ObjectNode> written =
        List.of(
            bed.putAs(MANAGER, one, item(instance, HASHED, 0, 1, inFull + LONG)),
            bed.putAs(
                MANAGER,
                kept,
                child(instance, HASHED, "kept", inFull + "kept, kro.run/deletion-policy: Orphaned")
                    .set("data", TestBed.yaml("answer: '42'"))));
    bed.applyStatusAs("kro-graphengine.patch.0.0", instance, "{answer: '42', note: stale}");
    bed.restart();

    bed.await(instance, "status: {state: ACTIVE, answer: '42', note: null}");
    assertThat(List.of(bed.get(one), bed.get(kept))).isEqualTo(written);

    bed.delete(instance);
    bed.awaitGone(instance);
    assertThat(bed.exists(one)).isFalse();
    assertThat(bed.metadata(kept).annotations().propertyNames())
        .containsExactly("jackdaw.dev/released-by");
  }

  @Test
  void childrenWithShortenedLabelsAreRelabelledPrunedAndDeleted() {
    bed.define(DEFINITION);
    ObjectRef instance = bed.instance(LONG, "names: [one, two]");
    bed.awaitReady(instance);
    ObjectRef one = bed.configMap("one");
    ObjectRef two = bed.configMap("two");
    String uid = bed.metadata(one).uid();

    bed.stop();
    bed.putAs(MANAGER, one, item(instance, SHORTENED, 0, 2, ""));
    bed.putAs(MANAGER, two, item(instance, SHORTENED, 1, 2, ""));
    bed.instance(LONG, "names: [one]");
    bed.restart();
    bed.awaitGone(two);
    bed.await(
        one,
        "metadata: {uid: '%s', labels: {kro.run/node-id: %s, kro.run/instance-name: %2$s}}"
            .formatted(uid, HASHED));

    // From an old backup, which has no managedFields, while the instance is being deleted.
    bed.stop();
    bed.delete(one);
    bed.create(TestBed.CONFIG_MAP, one.named(item(instance, SHORTENED, 0, 1, "")));
    bed.delete(instance);
    bed.restart();
    bed.awaitGone(instance);
    assertThat(bed.exists(one)).isFalse();
  }

  private ObjectNode item(ObjectRef instance, String label, int index, int size, String notes) {
    ObjectNode item = child(instance, label, label, notes);
    item.withObject("/metadata/labels")
        .put("kro.run/collection-index", String.valueOf(index))
        .put("kro.run/collection-size", String.valueOf(size));
    return item;
  }

  private ObjectNode child(ObjectRef instance, String name, String id, String annotations) {
    return (ObjectNode)
        TestBed.yaml(
            """
            metadata:
              labels:
                applyset.kubernetes.io/part-of: %s
                app.kubernetes.io/managed-by: kro
                kro.run/owned: "true"
                kro.run/kro-version: v0.10.0
                kro.run/instance-id: "%s"
                kro.run/instance-name: %s
                kro.run/instance-namespace: %s
                kro.run/instance-group: test.jackdaw.dev
                kro.run/instance-version: v1
                kro.run/instance-kind: %s
                kro.run/node-id: %s
              annotations: {internal.kro.run/apply-order: "1", %s}
            """
                .formatted(
                    ApplySet.idOf(instance),
                    bed.metadata(instance).uid(),
                    name,
                    bed.namespace,
                    bed.kind.kind().kind(),
                    id,
                    annotations));
  }
}
