package dev.jackdaw.controller;

import static dev.jackdaw.controller.ConvergenceTest.CHAIN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.schema.ObjectRef;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.node.ObjectNode;

@Tag("cluster")
class GeneratedCrdTest {
  @RegisterExtension final TestBed bed = new TestBed();

  private static final String ALLOW =
      "metadata: {annotations: {kro.run/allow-breaking-changes: 'true'}}";

  @Test
  void f9ARefusedBreakingChangeIssuesNoRevisionUntilItIsAllowed() {
    bed.define(CHAIN);
    ObjectRef demo = bed.instance("demo", "{}");
    bed.awaitReady(demo);

    bed.submit(
        CHAIN
            .replace(", note: string | default=none", "")
            .replace("${schema.spec.note}", "dropped"));
    String refusal =
        bed.awaitCondition(
                bed.definition,
                "KindReady",
                "False",
                "breaking",
                "note",
                "keep running on revision 1")
            .message();
    assertThat(bed.revisionNames()).hasSize(1);
    bed.instance("demo", "value: two");
    bed.await(bed.configMap("c"), "data: {value: two, note: none}");

    String consent = refusal.replaceFirst("(?s).*allow-breaking-changes: (change-\\w+).*", "$1");
    bed.annotate(bed.definition, "kro.run/allow-breaking-changes", consent);
    bed.awaitReady(bed.definition);
    bed.await(bed.configMap("c"), "data: {note: dropped}");

    bed.submit(CHAIN.replace("default=none", "required=true"));
    bed.awaitCondition(bed.definition, "KindReady", "False", "note", "does not cover this edit");
    assertThat(bed.revisionNames()).hasSize(2);
  }

  @Test
  void d4ANewRuleIsBreakingUnlessKroHasAlreadyAcceptedIt() {
    bed.define(CHAIN);
    ObjectNode lax = bed.get(bed.crd);
    bed.submit(CHAIN.replace("default=none", "default=none immutable=true"));
    bed.awaitCondition(bed.definition, "KindReady", "False", "breaking", "note");
    bed.patch(bed.definition, ALLOW);
    bed.awaitReady(bed.definition);

    // What kro leaves after such an edit: the new revision, and the old CRD.
    bed.stop();
    bed.patch(bed.definition, "metadata: {annotations: null}");
    bed.patch(bed.crd, "spec: {versions: %s}".formatted(lax.at("/spec/versions")));
    bed.restart();

    TestBed.eventually(() -> assertThat(bed.get(bed.crd).toString()).contains("self == oldSelf"));
    bed.awaitReady(bed.definition);
  }

  @Test
  void f17AndD3ColumnsAndMetadataReachTheCrdAndCanBeRemoved() {
    bed.define("schema: {metadata: {labels: {old: x}, annotations: {old: x}}}");
    TestBed.SANDBOX.kubectl("label", "crd", bed.crd.name(), "by-hand=kept").orThrow();

    bed.define(
        """
        schema:
          metadata: {labels: {new: x}}
          additionalPrinterColumns: [{name: Phase, type: string, jsonPath: .status.state}]
        """);

    ObjectNode crd =
        bed.await(
            bed.crd, "metadata: {labels: {old: null, new: x, by-hand: kept}, annotations: null}");
    assertThat(crd.at("/spec/versions/0/additionalPrinterColumns").findValuesAsString("name"))
        .containsExactly("Phase");
  }

  @Test
  void aNewFieldsDefaultAndANewStatusFieldReachExistingInstances() {
    bed.define(CHAIN);
    ObjectRef demo = bed.instance("demo", "{}");
    bed.awaitReady(demo);

    bed.define(
        CHAIN
            .replace("spec: {value", "spec: {size: string | default=large, value")
            .replace("${schema.spec.note}", "${schema.spec.size}")
            .replace("status: {", "status: {size: '${c.data.note}', "));

    bed.await(demo, "status: {state: ACTIVE, size: large}");
  }

  @Test
  void someoneElsesCrdIsLeftUntouched() {
    bed.installCrd(bed.kind, "{type: object}");
    ObjectNode theirs = bed.get(bed.crd);

    bed.submit(CHAIN);

    bed.awaitCondition(bed.definition, "KindReady", "False", "was not made by kro or Jackdaw");
    assertThat(bed.get(bed.crd)).isEqualTo(theirs);
  }

  @Test
  void aSecondDefinitionOfAKindDisturbsNothingAsItComesAndGoes() {
    bed.define(CHAIN);
    var rival = new ObjectRef(bed.definition.type(), "", "rival");

    bed.submit(rival, bed.kind, "{}");
    bed.awaitCondition(
        rival, "KindReady", "False", "belongs to the definition " + bed.definition.name());
    bed.delete(rival);
    bed.awaitGone(rival);

    bed.await(bed.instance("demo", "{}"), "status: {last: one}");
  }

  @Test
  void aDeletedCrdTakesItsInstancesCleanlyAndIsCreatedAgain() {
    bed.define(CHAIN);
    bed.awaitReady(bed.instance("demo", "{}"));
    String uid = bed.metadata(bed.crd).uid();

    bed.delete(bed.crd);

    TestBed.eventually(() -> assertThat(bed.metadata(bed.crd).uid()).isNotEqualTo(uid));
    assertThat(bed.exists(bed.configMap("a"))).isFalse();
    bed.awaitCondition(bed.crd, "Established", "True");
    bed.awaitReady(bed.instance("again", "{}"));
  }

  @Test
  void f10WithCrdDeletionOnTheCrdGoesAfterTheInstances() {
    bed.restartWithOptionsOn();
    bed.define(CHAIN);
    ObjectRef demo = bed.instance("demo", "{}");
    bed.awaitReady(demo);

    bed.delete(bed.definition);
    bed.awaitCondition(bed.definition, "Ready", "False", "1 instance remains");
    assertThat(bed.metadata(bed.crd).isTerminating()).isFalse();
    bed.delete(demo);

    bed.awaitGone(bed.crd);
  }
}
