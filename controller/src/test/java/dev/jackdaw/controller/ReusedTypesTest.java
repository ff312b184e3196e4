package dev.jackdaw.controller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jackdaw.core.crd.CrdUpdate;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.simpleschema.Imports;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** This test's definition uses the spec of an inner definition as a type. */
@Tag("cluster")
class ReusedTypesTest {
  private static final String SIZE = "size: k8s.core.v1.ResourceRequirements";

  @RegisterExtension final TestBed bed = new TestBed();

  private final ObjectRef inner = new ObjectRef(KroKinds.DEFINITION, "", "inner" + bed.number);
  private final ResourceType innerKind =
      TestBed.type(TestBed.GROUP + "/v1", "Inner" + bed.number, inner.name() + "s", true);

  @Test
  void itFollowsAcceptedEditsAndItsPinnedRevisionOutlivesThem() {
    submitOuter("first");
    bed.awaitCondition(
        bed.definition, "Ready", "False", "no definition named `%s`".formatted(inner.name()));
    submitInner(SIZE + ", old: string");
    bed.awaitReady(bed.definition);
    assertThatThrownBy(() -> bed.instance("a", "inner: {size: {limits: {memory: 1GB}}}"))
        .hasMessageContaining("spec.inner.size.limits.memory");
    ObjectRef pinned = bed.instance("a", "inner: {size: {limits: {memory: 1Gi}}}");
    bed.annotate(pinned, "jackdaw.dev/pin-revision", "1");
    bed.awaitReady(pinned);

    submitInner(SIZE + ", old: string, added: integer | default=3");
    bed.await(pinned, "spec: {inner: {added: 3}}");
    TestBed.eventually(() -> assertThat(record(1)).contains("added"));
    assertThat(bed.revisionNames()).hasSize(1);
    submitOuter("second");
    bed.awaitReady(bed.definition);

    // The outer definition would take the removal, but the inner one refuses it.
    bed.annotate(bed.definition, CrdUpdate.ALLOW_BREAKING, "true");
    submitInner(SIZE + ", added: integer | default=3");
    bed.awaitCondition(inner, "KindReady", "False", "old was removed");
    submitOuter("third");
    bed.awaitReady(bed.definition);
    assertThat(record(3)).contains("old");
    bed.annotate(inner, CrdUpdate.ALLOW_BREAKING, "true");
    TestBed.eventually(() -> assertThat(record(3)).doesNotContain("old"));

    bed.restart();
    bed.instance("a", "inner: {size: {limits: {memory: 2Gi}}}");
    bed.await(
        bed.ref(innerKind, "a"),
        "{metadata: {labels: {made: first}}, spec: {size: {limits: {memory: 2Gi}}}}");
    assertThat(record(1)).contains("old");
  }

  @Test
  void aCycleOrATighteningOrALossOfTheOtherDefinitionStopsNoInstance() {
    submitInner("name: string");
    bed.define(
        """
        schema: {spec: {inner: rgd.%s}}
        resources:
          - {id: main, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {name: "${schema.spec.inner.name}"}}}
        """
            .formatted(inner.name()));
    bed.awaitReady(bed.instance("a", "inner: {name: one}"));
    JsonNode served = bed.get(bed.crd).path("spec");

    submitInner("name: string, outer: rgd." + bed.definition.name());
    bed.awaitCondition(inner, "Ready", "False", "cannot contain itself");
    bed.annotate(inner, CrdUpdate.ALLOW_BREAKING, "true");
    submitInner("name: string | enum=one");
    bed.awaitCondition(bed.definition, "KindReady", "False", "spec.inner.name is now limited");
    bed.delete(inner);
    bed.awaitCondition(bed.definition, "GraphAccepted", "False", "no definition named");

    bed.restart();
    bed.instance("a", "inner: {name: two}");
    bed.await(bed.configMap("a"), "data: {name: two}");
    assertThat(bed.get(bed.crd).path("spec")).isEqualTo(served);
  }

  @Test
  void aNewImporterDoesNotTakeARefusedEdit() {
    submitInner("kept: string");
    bed.awaitReady(inner);
    submitInner("refused: string");
    bed.awaitCondition(inner, "KindReady", "False", "kept was removed");

    submitOuter("first");

    bed.awaitReady(bed.definition);
    assertThat(record(1)).contains("kept").doesNotContain("refused");
  }

  @Test
  void aDefinitionCanPassItsOwnSpecToAKindThatImportsIt() {
    submitInner("parent: rgd." + bed.definition.name());
    for (String fields : List.of("a: string", "a: string, b: string")) {
      bed.define(
          """
          schema: {spec: {%s}}
          resources:
            - {id: nested, template: {apiVersion: test.jackdaw.dev/v1, kind: %s, metadata: {name: a}, spec: {parent: "${schema.spec}"}}}
          """
              .formatted(fields, innerKind.kind().kind()));
    }

    assertThat(bed.revisionNames()).hasSize(2);
  }

  private void submitInner(String fields) {
    bed.submit(inner, innerKind, "schema: {spec: {%s}}".formatted(fields));
  }

  private void submitOuter(String label) {
    bed.submit(
        """
        schema: {spec: {inner: rgd.%s}}
        resources:
          - id: nested
            template:
              apiVersion: test.jackdaw.dev/v1
              kind: %s
              metadata: {name: "${schema.metadata.name}", labels: {made: %s}}
              spec: ${schema.spec.inner}
        """
            .formatted(inner.name(), innerKind.kind().kind(), label));
  }

  private String record(int revision) {
    String name = "%s-r%05d".formatted(bed.definition.name(), revision);
    return bed.metadata(new ObjectRef(KroKinds.REVISION, "", name)).annotation(Imports.ANNOTATION);
  }
}
