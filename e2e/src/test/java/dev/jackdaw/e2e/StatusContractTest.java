package dev.jackdaw.e2e;

import static dev.jackdaw.e2e.ContractTest.configMap;
import static dev.jackdaw.e2e.ContractTest.definition;
import static dev.jackdaw.e2e.ContractTest.instance;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.status.StoredConditions;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The tools agree with the controller on readiness, revisions and the generated CRD. */
class StatusContractTest {
  private static final String COLLECTION =
      """
      {id: maps, forEach: [{word: '${schema.spec.words}'}], %s template: {apiVersion: v1, \
      kind: ConfigMap, metadata: {name: '${word}'}, data: {k: '${word}', edition: %s}}}""";

  @AutoClose private final Contract contract = new Contract();
  private final SteppedCluster cluster = contract.cluster;

  @Test
  void anObjectOfACollectionIsReadyOnlyIfItMeetsEveryCondition() {
    String readyWhen =
        "readyWhen: [\"${each.data.k.startsWith('y')}\", \"${each.data.k.endsWith('y')}\"],";
    contract.given(
        definition("Judged", "{words: '[]string'}", COLLECTION.formatted(readyWhen, "one")),
        instance("Judged", "{words: [ny, yn, yy]}"));

    assertThat(rowsOf(explain("Judged").at("/children/0")))
        .containsExactly("ny waiting", "yn waiting", "yy ready");
    contract.given(instance("Judged", "{words: [yn, yy]}"));
    assertThat(ready("Judged a").message()).contains("/yn is not ready");
  }

  @Test
  void onlyTheObjectsOfACollectionThatTheServerRefusesHaveFailed() {
    String definition =
        definition("Listed", "{words: '[]string'}", COLLECTION.formatted("", "one"));
    contract.given(definition, instance("Listed", "{words: [good, Bad_Name, fixed]}"));

    assertThat(ready("Listed a").message()).contains("Bad_Name").doesNotContain("good");
    assertThat(rowsOf(explain("Listed").at("/children/0")))
        .containsExactly("good ready", "Bad_Name failed", "fixed ready");

    cluster.patch("ConfigMap fixed", "immutable: true");
    contract.given(
        definition.replace("edition: one", "edition: two"),
        instance("Listed", "{words: [good, fixed]}"));
    assertThat(rowsOf(explain("Listed").at("/children/0")))
        .containsExactly("good ready", "fixed failed");
  }

  @Test
  void anActiveInstanceIsNotReadyIfItsAuthorSaysSo() {
    String status =
        """
        {conditions: ["${runtime.newCondition({type: 'Ready', status: 'False', reason: 'Cold', \
        message: 'still warming'})}"]}""";
    contract.given(
        definition("Warming", "{}, status: " + status, configMap("config", "", "data: {a: b}"))
            + "  rollout: {}\n",
        instance("Warming", "{}"));

    assertThat(Json.text(cluster.get("Warming a").at("/status/state"))).isEqualTo("ACTIVE");
    JsonNode count = cluster.get("ResourceGraphDefinition warming").at("/status/revisions/0");
    assertThat(count.path("instances").asInt()).isOne();
    assertThat(count.path("ready").asInt(0)).isZero();
    JsonNode tree = explain("Warming");
    assertThat(Json.text(tree.path("state"))).isEqualTo("waiting");
    assertThat(Json.texts(tree.path("details"))).containsExactly("Ready is False: still warming");
  }

  @Test
  void nothingIsPrunedWhileTheNewestRevisionDoesNotCompile() {
    SteppedCluster.sandbox()
        .install(
            """
            apiVersion: apiextensions.k8s.io/v1
            kind: CustomResourceDefinition
            metadata: {name: gadgets.contract.example.com}
            spec:
              group: contract.example.com
              scope: Namespaced
              names: {kind: Gadget, plural: gadgets}
              versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
            """);
    String first = configMap("first", "", "data: {a: '${schema.spec.a}'}");
    String gadget =
        "{id: gadget, template: {apiVersion: contract.example.com/v1, kind: Gadget, metadata: {name: g}}}";
    contract.given(definition("Fallen", "{a: string}", first), instance("Fallen", "{a: one}"));
    contract.given(
        definition(
            "Fallen", "{a: string}", first, configMap("second", "", "data: {a: b}"), gadget));
    // Times are in whole seconds, and only an instance from before the fallback is protected.
    Instant created = Instant.parse(Metadata.of(cluster.get("Fallen a")).creationTimestamp());
    Eventually.eventually(() -> assertThat(Instant.now()).isAfter(created.plusSeconds(1)));
    SteppedCluster.sandbox().kubectl("delete", "crd", "gadgets.contract.example.com").orThrow();

    assertKept(explain("Fallen").at("/children/1"));
    contract.given();
    assertThat(ready("ResourceGraphDefinition fallen").message()).endsWith("on revision 1");
    assertThat(cluster.get("ConfigMap second").isMissingNode()).isFalse();
    assertKept(explain("Fallen").at("/children/1"));
  }

  private static void assertKept(JsonNode row) {
    assertThat(Json.text(row.path("name"))).isEqualTo("second");
    assertThat(Json.texts(row.path("details"))).singleElement().asString().startsWith("it is kept");
  }

  @Test
  void anEditIsRefusedIfTheGeneratedCrdHasASecondVersion() {
    String definition = definition("Forked", "{}", configMap("config", "", "data: {a: b}"));
    contract.given(definition, instance("Forked", "{}"));
    String addVersion =
        """
        [{op: add, path: /spec/versions/-, value: {name: v2, served: false, storage: false,
          schema: {openAPIV3Schema: {type: object}}}}]""";
    SteppedCluster.sandbox()
        .kubectl("patch", "crd", "forkeds.kro.run", "--type=json", "-p", addVersion)
        .orThrow();

    ContractComparison comparison = contract.compare(definition.replace("a: b", "a: c"));

    String why = "the CRD forkeds.kro.run has more than one version";
    assertThat(comparison.happened()).isEmpty();
    assertThat(ready("ResourceGraphDefinition forked").message()).startsWith(why);
    assertThat(Json.text(comparison.prediction().at("/changes/0/reason")))
        .startsWith("it would be refused: " + why);
    assertThat(comparison.prediction().path("changes")).hasSize(1);

    String second = instance("Forked", "{}").replace("name: a", "name: b");
    String named = definition.replace("name: config", "name: other");
    assertThat(contract.diff(named, second).json().path("changes"))
        .as("a new instance runs the present revision, whose ConfigMap is taken")
        .map(change -> Json.text(change.path("action")))
        .containsExactly("refuse", "break");
  }

  @Test
  void theChangesOfABreakingEditAreSaidToWaitForItsAnnotation() {
    String definition =
        definition("Narrowed", "{a: string}", configMap("config", "", "data: {k: one}"));
    contract.given(definition, instance("Narrowed", "{}"));
    String edited = definition.replace("a: string", "b: string").replace("k: one", "k: two");

    ContractComparison refused = contract.compare(edited);

    assertThat(refused.happened()).isEmpty();
    assertThat(refused.prediction().findValuesAsString("action")).contains("break", "update");
    assertThat(Json.texts(refused.prediction().path("notes")))
        .singleElement()
        .asString()
        .contains("as if the definition had the annotation kro.run/allow-breaking-changes");

    String consent =
        refused.prediction().toString().replaceFirst(".*(kro.run/[-a-z]+: change-\\w+).*", "$1");
    String allowed = edited.replaceFirst("metadata: \\{", "$0annotations: {" + consent + "}, ");
    ContractComparison made = contract.compare(allowed);
    assertThat(made.disagreements()).isEmpty();
    assertThat(made.happened()).containsExactly("update ConfigMap config");
    assertThat(made.prediction().path("notes")).isEmpty();
  }

  /** The gate has only files, which hold no revisions. GateChangesTest has it decline to judge. */
  @Test
  void aPinnedInstanceIsRenderedFromItsOwnRevision() {
    String first = configMap("first", "", "data: {a: '${schema.spec.a}'}");
    String edited = definition("Pinned", "{a: string}", first.replace("first", "second"));
    contract.given(definition("Pinned", "{a: string}", first), instance("Pinned", "{a: one}"));
    cluster.patch("Pinned a", "metadata: {annotations: {jackdaw.dev/pin-revision: '1'}}");
    contract.given();

    assertThat(contract.edit(edited)).isEmpty();
    assertThat(contract.edit(edited, instance("Pinned", "{a: two}")))
        .containsExactly("update ConfigMap first");
    assertThat(rowsOf(explain("Pinned"))).containsExactly("first ready");
  }

  @Test
  void theStrategyManualHoldsAnInstanceUntilItAsksForTheLatestRevision() {
    String first = configMap("first", "", "data: {a: '${schema.spec.a}'}");
    String edited =
        definition("Kept", "{a: string}", first.replace("first", "second"))
            .replaceFirst("(?m)^( *)resources:", "$1rollout: {strategy: Manual}\n$0");
    contract.given(definition("Kept", "{a: string}", first), instance("Kept", "{a: one}"));
    String changed = instance("Kept", "{a: two}");

    assertThat(contract.edit(edited)).isEmpty();
    assertThat(contract.edit(edited, changed)).containsExactly("update ConfigMap first");
    assertThat(rowsOf(explain("Kept"))).containsExactly("first ready");
    assertThat(
            Contract.offline("rollout", "status", "kept", "--kubeconfig", cluster.kubeconfig())
                .stdout())
        .contains("the strategy is Manual");

    String moved =
        changed.replaceFirst("metadata: \\{", "$0annotations: {kro.run/graph-revision: latest}, ");
    assertThat(contract.edit(edited, moved))
        .containsExactlyInAnyOrder("create ConfigMap second", "delete ConfigMap first");
  }

  @Test
  void aRefusedUpdateIsPendingThoughTheStatusHasNoRoomForIt() {
    List<String> ids = IntStream.rangeClosed(1, 21).mapToObj(n -> "c" + n).toList();
    String definition =
        definition(
            "Crowded",
            "{}",
            ids.stream().map(id -> configMap(id, "", "data: {a: b}")).toArray(String[]::new));
    contract.given(definition, instance("Crowded", "{}"));
    ids.forEach(id -> cluster.patch("ConfigMap " + id, "immutable: true"));
    String edited = definition.replace("a: b", "a: c");
    contract.given(edited);

    assertThat(ready("Crowded a").message()).endsWith("; and 1 more");
    assertThat(contract.diff(edited).json().path("changes"))
        .map(change -> Json.text(change.path("resource")))
        .containsExactlyInAnyOrderElementsOf(ids);
    assertThat(Json.texts(explain("Crowded").path("details")))
        .singleElement()
        .asString()
        .contains("more resources may be failing");
  }

  private JsonNode explain(String kind) {
    return contract.jackdaw("explain", kind + "/a", "-o", "json").json();
  }

  private static List<String> rowsOf(JsonNode row) {
    return row.path("children")
        .valueStream()
        .map(child -> Json.text(child.path("name")) + " " + Json.text(child.path("state")))
        .toList();
  }

  private Condition ready(String key) {
    return new StoredConditions(cluster.get(key), Instant.EPOCH).get("Ready").orElseThrow();
  }
}
