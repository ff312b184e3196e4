package dev.jackdaw.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.sandbox.Gateway;
import dev.jackdaw.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** One journey on the oldest Kubernetes that the chart admits. All else runs on the newest. */
class OldestKubernetesTest {
  private static final String DEFINITION =
      """
      apiVersion: kro.run/v1alpha1
      kind: ResourceGraphDefinition
      metadata: {name: %1$s}
      spec:
        rollout: {batch: 1}
        schema: {apiVersion: v1, kind: %2$s, spec: {text: string | default=hello}}
        resources:
          - id: page
            template:
              apiVersion: v1
              kind: ConfigMap
              metadata: {name: "${schema.metadata.name}"}
              data: {text: "${schema.spec.text}", edition: %3$s}
      """;

  @Test
  void anInstanceIsServedExplainedUpdatedAndDeleted() {
    String binaries = System.getenv("JACKDAW_OLDEST_K8S_BIN");
    assumeTrue(binaries != null, "JACKDAW_OLDEST_K8S_BIN is not set");
    try (var sandbox = Sandbox.start(new Sandbox.Options(Path.of(binaries), false))) {
      String minor =
          Json.text(Json.parse(sandbox.kubectl("get", "--raw=/version").orThrow()).path("minor"));
      String chart = Checkout.read(Checkout.path("charts/jackdaw/Chart.yaml"));
      assertThat(Json.text(Yaml.parse(chart).getFirst().path("kubeVersion")))
          .isEqualTo(">=1." + minor + ".0-0");
      sandbox.install(Ran.jackdaw("crds").stdout());

      ProcessBuilder controller =
          Cluster.against(sandbox.kubeconfig(), Program.jackdaw("controller"));
      try (var _ = Program.start("controller", controller);
          var gateway = new Gateway(sandbox)) {
        travel(
            new Namespace(sandbox.kubectl(), "default"),
            gateway,
            gateway.kubeconfig(sandbox.kubeconfig()));
        outliveRulesForNames(new Namespace(sandbox.kubectl(), "default"));
      }
    }
  }

  private static void travel(Namespace namespace, Gateway gateway, Path kubeconfig) {
    namespace.define(DEFINITION.formatted("site", "Site", "first"));
    namespace.define(DEFINITION.formatted("blog", "Blog", "first"));
    namespace.apply("apiVersion: kro.run/v1\nkind: Site\nmetadata: {name: demo}\nspec: {}");
    namespace.awaitReady("site/demo");
    namespace.define(DEFINITION.formatted("site", "Site", "second"));
    namespace.await("configmap/demo", "data: {text: hello, edition: second}");
    namespace.awaitReady("site/demo");
    String cluster = "--kubeconfig=" + kubeconfig;
    var unavailable = new Gateway.Action.Reply(503, "no healthy upstream");

    gateway.once(_ -> true, unavailable);
    Ran explained = Ran.jackdaw("explain", "site/demo", cluster);
    assertThat(explained.exitCode()).as(explained.stderr()).isZero();
    assertThat(explained.stdout()).contains("page");

    Ran history = Ran.jackdaw("rollout", "history", "site", cluster);
    assertThat(history.exitCode()).as(history.stderr()).isZero();
    assertThat(history.stdout().lines()).filteredOn(line -> line.matches("\\d .*")).hasSize(2);

    gateway.once(Gateway.Call::isWrite, unavailable);
    Ran paused = Ran.jackdaw("rollout", "pause", "site", cluster);
    assertThat(paused.exitCode()).as(paused.stderr()).isZero();

    namespace.kubectl("delete", "site/demo");
    namespace.assertAbsent("configmap/demo");
  }

  /** This release checks every CEL rule on a write of the status, even for an unchanged value. */
  private static void outliveRulesForNames(Namespace namespace) {
    String blog = "apiVersion: kro.run/v1\nkind: Blog\nmetadata: {name: %s}\nspec: {}";
    for (String name : List.of("toolongforit", "a-b")) {
      namespace.apply(blog.formatted(name));
      namespace.awaitReady("blog/" + name);
    }
    namespace.patch(
        "rgd/blog",
        """
        metadata: {annotations: {kro.run/allow-breaking-changes: "true"}}
        spec:
          rollout: null
          schema: {metadata: {validation: {name: 'maxLength=8 validation="!self.contains(''-'')"'}}}
        """);
    Eventually.eventually(
        () ->
            assertThatThrownBy(
                    () ->
                        namespace
                            .client()
                            .runWithInput(
                                blog.formatted("c-d"), "create", "--dry-run=server", "-f", "-")
                            .orThrow())
                .hasMessageContaining("metadata.name"));

    for (String name : List.of("toolongforit", "a-b")) {
      namespace.patch("blog/" + name, "spec: {text: edited}");
      namespace.await("configmap/" + name, "data: {text: edited}");
    }
    namespace.awaitReady("blog/toolongforit");
    Eventually.eventually(
        () ->
            assertThat(namespace.kubectl("events", "--for=blog/a-b"))
                .contains("ReconcileFailed", "metadata.name"));
    namespace.kubectl("delete", "blogs", "--all", "--timeout=2m");
    namespace.assertAbsent("configmap/a-b");
  }
}
