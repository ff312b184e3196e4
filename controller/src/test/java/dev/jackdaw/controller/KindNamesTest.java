package dev.jackdaw.controller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jackdaw.core.crd.CrdComparison;
import dev.jackdaw.core.crd.CrdUpdate;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.node.ObjectNode;

/** What a definition may say of its CRD's name and of its instances' names, and may change. */
@Tag("cluster")
class KindNamesTest {
  private static final String SPEC =
      """
      schema: {spec: {size: string}, status: {size: "${map.data.size}"}, %s}
      resources:
        - id: map
          template:
            apiVersion: v1
            kind: ConfigMap
            metadata: {name: "${schema.metadata.name}"}
            data: {size: "${schema.spec.size}"}
      """;

  @RegisterExtension final TestBed bed = new TestBed();

  @Test
  void noEditOfThePluralMovesTheCrdOrStopsItsInstances() {
    String plural = "flock" + bed.number;
    bed.kind = new ResourceType(bed.kind.kind(), plural, true);
    bed.define(SPEC.formatted("plural: " + plural));
    ObjectRef instance = bed.instance("a", "size: s");
    bed.awaitReady(instance);
    assertThatThrownBy(() -> bed.submit(SPEC.formatted("plural: other")))
        .hasMessageContaining("plural is immutable");

    // The API server lets the field go, which would give the CRD its derived name.
    bed.annotate(bed.definition, CrdUpdate.ALLOW_BREAKING, "true");
    bed.submit(SPEC.formatted(""));
    bed.awaitCondition(bed.definition, "KindReady", "False", "must stay `%s`".formatted(plural));
    bed.restart();
    bed.instance("a", "size: m");
    bed.await(instance, "status: {size: m}");
    assertThat(bed.exists(bed.crd)).isFalse();
    bed.define(SPEC.formatted("plural: " + plural));
    assertThat(bed.revisionNames()).hasSize(1);

    var rival = new ObjectRef(KroKinds.DEFINITION, "", "rival" + bed.number);
    ResourceType rivalKind =
        TestBed.type(TestBed.GROUP + "/v1", "Rival" + bed.number, rival.name() + "s", true);
    bed.submit(rival, rivalKind, SPEC.formatted("plural: " + plural));
    bed.awaitCondition(rival, "KindReady", "False", "belongs to the definition");
    bed.submit(rival, rivalKind, SPEC.formatted(""));
    bed.awaitReady(rival);
    // Spelling out the derived plural moves nothing.
    bed.submit(rival, rivalKind, SPEC.formatted("plural: " + rivalKind.plural()));
    bed.await(rival, "status: {lastIssuedRevision: 2, state: Active}");
    assertThat(bed.exists(new ObjectRef(Crds.TYPE, "", rivalKind.resource()))).isTrue();
  }

  @Test
  void aRuleForNamesRefusesNewInstancesAndLeavesOlderOnesWorking() {
    bed.define(SPEC.formatted(""));
    ObjectRef older = bed.instance("an-older-name", "size: s");
    bed.awaitReady(older);

    String rules =
        """
        validations: [{rule: "self.metadata.name != 'root'"}],
          metadata: {validation: {name: 'maxLength=8 validation="!self.contains(''-'')"'}}\
        """;
    bed.submit(SPEC.formatted(rules));
    bed.awaitCondition(bed.definition, "KindReady", "False", "metadata.name gained maxLength 8");
    bed.annotate(bed.definition, CrdUpdate.ALLOW_BREAKING, "true");
    bed.awaitReady(bed.definition);
    // The API server takes up a new schema a moment after it has stored it.
    TestBed.eventually(
        () -> assertThatThrownBy(() -> generate("long")).hasMessageContaining("metadata.name"));
    assertThatThrownBy(() -> generate("a-")).hasMessageContaining("validation failed");
    generate("abc");

    bed.instance(older.name(), "size: m");
    bed.await(older, "status: {size: m}");
    bed.delete(older);
    bed.awaitGone(older);
  }

  @Test
  void onlyTheConservativeComparisonRefusesAnEditOfUnknownEffect() {
    String tags = "schema: {spec: {tags: '[]string%s'}}";
    bed.define(tags.formatted(" | uniqueItems=true"));
    bed.restartWith(new Compiler.Options(false, 10, CrdComparison.CONSERVATIVE));
    bed.submit(tags.formatted(""));
    bed.awaitCondition(bed.definition, "KindReady", "False", "changed its x-kubernetes-list-type");
    bed.restart();
    bed.awaitReady(bed.definition);
  }

  private void generate(String prefix) {
    ObjectNode instance = bed.ref(bed.kind, "").named(Json.object());
    instance.withObjectProperty("metadata").put("generateName", prefix).remove("name");
    bed.create(bed.kind, instance.set("spec", TestBed.yaml("size: s")));
  }
}
