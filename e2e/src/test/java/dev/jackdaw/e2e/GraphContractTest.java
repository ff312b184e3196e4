package dev.jackdaw.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.controller.config.GraphSettings;
import dev.jackdaw.controller.config.Settings;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The tools say what the controller does with a Graph. */
class GraphContractTest {
  private static final String VAULT =
      "    - {id: vault, template: {apiVersion: v1, kind: Secret, metadata: {name: vault}, stringData: {key: k}}}\n";
  private static final String KEPT =
      "    - {id: kept, deletionPolicy: Orphan, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: kept}}}\n";
  private static final String PATCH =
      "    - {id: mark, patch: {apiVersion: v1, kind: ConfigMap, metadata: {name: board}, data: {%s: '${input.value}'}}}\n";

  @AutoClose private final Contract contract = new Contract(withGraphs());
  private final SteppedCluster cluster = contract.cluster;

  @Test
  void templatesCollectionsPatchesAndTheGuardAreForeseen() {
    createAccount();
    cluster.create("{apiVersion: v1, kind: ConfigMap, metadata: {name: board}, data: {own: x}}");
    cluster.create("{apiVersion: v1, kind: ConfigMap, metadata: {name: taken}}");

    assertThat(edit("one", "[\"a\", \"b\"]", VAULT + KEPT + PATCH.formatted("mark")))
        .containsExactly(
            "create ConfigMap a",
            "create ConfigMap b",
            "create ConfigMap base",
            "create ConfigMap kept",
            "create Secret vault",
            "patch ConfigMap board");
    assertThat(edit("two", "[\"b\"]", PATCH.formatted("mark")))
        .containsExactly(
            "delete ConfigMap a",
            "hold delete Secret vault",
            "patch ConfigMap board",
            "release ConfigMap kept",
            "update ConfigMap b",
            "update ConfigMap base");
    assertRestoredObjectIsALeftover();
    assertThat(edit("two", "[\"b\"]", VAULT + PATCH.formatted("own")))
        .as("a patch that conflicts changes nothing")
        .isEmpty();

    cluster.patch("ConfigMap taken", "{metadata: {annotations: {jackdaw.dev/adoptable: 'true'}}}");
    cluster.create("{apiVersion: v1, kind: ConfigMap, metadata: {name: theirs}}");
    assertThat(edit("two", "[\"b\", \"taken\", \"theirs\"]", VAULT))
        .containsExactly(
            "adopt ConfigMap taken",
            "patch ConfigMap board",
            "refuse ConfigMap theirs",
            "relabel ConfigMap b");
    assertThat(cluster.get("ConfigMap board").path("data")).hasToString("{\"own\":\"x\"}");

    assertLeftoversOnceTheGraphHasGone();
  }

  /** It is made as a restore by kubectl would make it, with the marks and no managedFields. */
  private void assertRestoredObjectIsALeftover() {
    JsonNode marks = cluster.get("ConfigMap b").path("metadata");
    cluster.create(
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: old, labels: %s, annotations: %s}}"
            .formatted(marks.path("labels"), marks.path("annotations")));
    assertThat(contract.jackdaw("prune", "list").stdout())
        .containsOnlyOnce("leftover: ")
        .contains("leftover: ConfigMap " + cluster.namespace() + "/old", "may only be copies");
    cluster.delete("ConfigMap old");
  }

  /** It goes unseen, which leaves its objects as a create that is stored late would leave one. */
  private void assertLeftoversOnceTheGraphHasGone() {
    assertThat(contract.jackdaw("prune", "list", "graph/site").stdout()).isEmpty();
    cluster.patch("Graph site", "{metadata: {finalizers: null}}");
    cluster.delete("Graph site");

    assertThat(contract.jackdaw("prune", "list", "graph/other").stdout()).isEmpty();
    assertThat(contract.jackdaw("prune", "list", "graph/site", "-o", "json").json().path("objects"))
        .map(entry -> entry.at("/object/name").asString())
        .containsExactlyInAnyOrder("b", "base", "taken", "vault");
    contract.jackdaw("prune", "release", "graph/site", "--leftovers", "--yes");
    assertThat(
            cluster.get("Secret vault").at("/metadata/annotations").has("jackdaw.dev/released-by"))
        .isTrue();
    assertThat(contract.jackdaw("prune", "list", "graph/site").stdout()).isEmpty();
  }

  private Iterable<String> edit(String value, String parts, String more) {
    return contract.edit(
        """
      apiVersion: kro.run/v1alpha1
      kind: Graph
      metadata: {name: site}
      spec:
        serviceAccountName: writer
        nodes:
          - {id: input, def: {value: %s}}
          - id: inner
            graph:
              nodes:
                - {id: base, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: base}, data: {value: '${input.value}'}}}
          - id: parts
            forEach: [{part: '${%s}'}]
            template: {apiVersion: v1, kind: ConfigMap, metadata: {name: '${part}'}, data: {value: '${inner.base.data.value}'}}
      %s
      """
            .formatted(value, parts, more));
  }

  private void createAccount() {
    String namespace = "--namespace=" + cluster.namespace();
    SteppedCluster.sandbox().kubectl("create", "serviceaccount", "writer", namespace).orThrow();
    SteppedCluster.sandbox()
        .kubectl(
            "create",
            "rolebinding",
            "writer",
            namespace,
            "--clusterrole=cluster-admin",
            "--serviceaccount=" + cluster.namespace() + ":writer")
        .orThrow();
  }

  private static Settings withGraphs() {
    Settings usual = Settings.defaults();
    return new Settings(
        usual.definitionWorkers(),
        usual.instanceWorkers(),
        usual.applyConcurrency(),
        usual.watchSyncTimeout(),
        usual.backoff(),
        usual.requeueInterval(),
        usual.shutdownTimeout(),
        usual.allowCrdDeletion(),
        usual.maxRevisions(),
        usual.language(),
        usual.limits(),
        usual.waitWarningDelay(),
        usual.conditionEvents(),
        usual.conditionMetrics(),
        usual.adoption(),
        usual.pruneGuard(),
        usual.defaultServiceAccount(),
        usual.crossplane(),
        Optional.of(GraphSettings.DEFAULTS));
  }
}
