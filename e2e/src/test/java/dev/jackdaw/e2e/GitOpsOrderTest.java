package dev.jackdaw.e2e;

import static dev.jackdaw.e2e.Eventually.eventually;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.sandbox.Kubectl;
import dev.jackdaw.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The manifests for Argo CD and Flux. Neither runs here, so kubectl plays the waves. */
class GitOpsOrderTest {
  private static final String HELM = System.getenv("JACKDAW_HELM_BIN");
  private static final String THEIR_CRDS = System.getenv("JACKDAW_GITOPS_CRDS");
  private static final JsonNode APPLICATION = read("argocd/application.yaml").getFirst();
  private static final String HOME = Json.text(APPLICATION.at("/spec/destination/namespace"));

  @Test
  void theWavesGoUpAndComeDownWithNothingStranded() {
    assumeTrue(
        HELM != null && ArgoHealth.LUA != null, "JACKDAW_HELM_BIN or JACKDAW_LUA_BIN is not set");
    try (Sandbox sandbox = Sandbox.start()) {
      TreeMap<Integer, List<JsonNode>> waves =
          Stream.concat(chart().stream(), platform(sandbox).stream())
              .collect(groupingBy(GitOpsOrderTest::waveOf, TreeMap::new, toList()));
      assertThat(waves).containsOnlyKeys(0, 1, 2, 3);
      sandbox.kubectl("create", "namespace", HOME).orThrow();
      List<JsonNode> chart = waves.pollFirstEntry().getValue();
      kubectl(sandbox, chart, "apply");
      awaitCrds(sandbox);
      String account =
          chart.stream()
              .flatMap(
                  object ->
                      object.at("/spec/template/spec/serviceAccountName").stringValueOpt().stream())
              .findFirst()
              .orElseThrow();
      Path kubeconfig = sandbox.kubeconfigFor(HOME, account);
      var asController = new Kubectl(sandbox.kubectl().program(), kubeconfig);
      eventually(
          () -> assertThat(asController.run("get", "rgd").stderr()).doesNotContain("orbidden"));

      try (var _ =
          Program.start("controller", Cluster.against(kubeconfig, Program.jackdaw("controller")))) {
        for (List<JsonNode> wave : waves.values()) {
          kubectl(sandbox, wave, "apply");
          wave.stream()
              .filter(object -> Json.text(object.path("apiVersion")).startsWith("kro.run/"))
              .forEach(object -> awaitHealthy(sandbox, object));
        }
        var greetings = new Namespace(sandbox.kubectl(), "greetings");
        greetings.await("configmap/hello", "data: {text: Hello}");

        kubectl(sandbox, waves.pollLastEntry().getValue(), "delete", "--timeout=2m");
        greetings.assertAbsent("configmap/hello");
        for (List<JsonNode> wave : waves.reversed().values()) {
          kubectl(sandbox, wave, "delete", "--timeout=2m");
        }
        eventually(() -> assertThat(greetings.list("rgd,graphrevisions")).isEmpty());
      }
    }
  }

  @Test
  void neitherToolDeletesTheNamespaceNorFluxTheRoles() {
    Metadata namespace = Metadata.of(read("argocd/platform/roles/namespace.yaml").getFirst());
    assertThat(namespace.annotation("argocd.argoproj.io/sync-options"))
        .isEqualTo("Prune=false,Delete=false");
    assertThat(namespace.annotation("kustomize.toolkit.fluxcd.io/prune")).isEqualTo("disabled");

    JsonNode roles = read("flux/kustomizations.yaml").get(1).path("spec");
    assertThat(Json.text(roles.path("path"))).endsWith("/roles");
    assertThat(roles.path("prune").toString()).isEqualTo("false");
    assertThat(Json.text(roles.path("deletionPolicy"))).isEqualTo("Orphan");
  }

  @Test
  void theExampleRoleIsWhatRbacPrints() {
    assertThat(Checkout.read("deploy/argocd/platform/roles/greeting.yaml"))
        .isEqualTo(
            Ran.jackdaw("rbac", Checkout.path("deploy/argocd/platform/definitions")).stdout());
  }

  @Test
  void theApplicationSetMakesThatApplication() {
    JsonNode template = read("argocd/applicationset.yaml").getFirst().at("/spec/template");
    ((ObjectNode) template.at("/spec/destination"))
        .set("server", APPLICATION.at("/spec/destination/server"));
    assertThat(template.path("spec")).isEqualTo(APPLICATION.path("spec"));
    assertThat(Metadata.of(template).finalizers()).isEqualTo(Metadata.of(APPLICATION).finalizers());
  }

  @Test
  void theManifestsPassTheirOwnCrds() {
    assumeTrue(THEIR_CRDS != null, "JACKDAW_GITOPS_CRDS is not set");
    try (Sandbox sandbox = Sandbox.start()) {
      sandbox.kubectl("apply", "--server-side", "-f", THEIR_CRDS).orThrow();
      awaitCrds(sandbox);
      sandbox.kubectl("create", "namespace", "argocd").orThrow();
      sandbox.kubectl("create", "namespace", "flux-system").orThrow();
      for (String file : List.of("argocd/application.yaml", "argocd/applicationset.yaml", "flux")) {
        String path = Checkout.path("deploy/" + file).toString();
        assertThat(sandbox.kubectl("create", "--validate=strict", "-f", path).orThrow())
            .contains("created");
      }
    }
  }

  @Test
  void theHealthChecksMergeIntoAConfigMap() {
    Sandbox sandbox = Sandbox.shared();
    var argo = new Namespace(sandbox.kubectl(), sandbox.newNamespace("argocd"));
    argo.kubectl("create", "configmap", "argocd-cm", "--from-literal=url=kept");
    argo.patch("configmap/argocd-cm", Checkout.read("deploy/argocd/argocd-cm.yaml"));
    assertThat(argo.get("configmap/argocd-cm").path("data").propertyNames())
        .containsExactlyInAnyOrder(
            "url",
            "resource.customizations",
            "resource.customizations.health.kro.run_Graph",
            "resource.customizations.health.kro.run_ResourceGraphDefinition");
  }

  @Test
  void theSyncTimeoutMergesIntoAConfigMap() {
    Sandbox sandbox = Sandbox.shared();
    var argo = new Namespace(sandbox.kubectl(), sandbox.newNamespace("argocd"));
    argo.kubectl("create", "configmap", "params", "--from-literal=url=kept");
    argo.patch("configmap/params", Checkout.read("deploy/argocd/argocd-cmd-params-cm.yaml"));
    argo.await("configmap/params", "data: {url: kept, controller.sync.timeout.seconds: '300'}");
  }

  @Test
  void thePatchGivesTheGateToFluxsKustomizeControllerAlone(@TempDir Path folder)
      throws IOException {
    String deployment =
        """
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: %s}
        spec: {template: {spec: {containers: [{name: manager, args: [--log-level=info]}]}}}
        """;
    Files.copy(
        Checkout.path("deploy/flux/flux-system/kustomization.yaml"),
        folder.resolve("kustomization.yaml"));
    Files.writeString(folder.resolve("gotk-sync.yaml"), "");
    Files.writeString(
        folder.resolve("gotk-components.yaml"),
        deployment.formatted("kustomize-controller") + deployment.formatted("source-controller"));

    assertThat(Yaml.parse(Sandbox.shared().kubectl("kustomize", folder.toString()).orThrow()))
        .map(one -> String.join(" ", Json.texts(one.at("/spec/template/spec/containers/0/args"))))
        .containsExactly(
            "--log-level=info --feature-gates=CancelHealthCheckOnNewRevision=true",
            "--log-level=info");
  }

  private static List<JsonNode> chart() {
    JsonNode source = APPLICATION.at("/spec/sources/0");
    Program helm =
        Program.start(
            "helm",
            new ProcessBuilder(
                HELM,
                "template",
                Json.text(source.at("/helm/releaseName")),
                Checkout.path(Json.text(source.path("path"))).toString(),
                "--include-crds",
                "--namespace=" + HOME));
    assertThat(helm.awaitExit()).as(helm.stderr()).isZero();
    return Yaml.parse(helm.stdout()).stream().filter(JsonNode::isObject).toList();
  }

  private static List<JsonNode> platform(Sandbox sandbox) {
    String folder = Checkout.path("deploy/argocd/platform").toString();
    return Yaml.parse(sandbox.kubectl("kustomize", folder).orThrow());
  }

  private static int waveOf(JsonNode object) {
    return Metadata.of(object).annotations().path("argocd.argoproj.io/sync-wave").asInt(0);
  }

  private static void awaitCrds(Sandbox sandbox) {
    sandbox.awaitServed(sandbox.kubectl("get", "crds", "-oname").orThrow());
  }

  private static void awaitHealthy(Sandbox sandbox, JsonNode object) {
    eventually(
        () -> {
          var health =
              ArgoHealth.of(
                  Json.parse(kubectl(sandbox, List.of(object), "get", "-ojson")).at("/items/0"));
          assertThat(health.status()).as(health.message()).isEqualTo("Healthy");
        });
  }

  private static String kubectl(Sandbox sandbox, List<JsonNode> objects, String... command) {
    String stream = objects.stream().map(Yaml::write).collect(joining("---\n"));
    String[] arguments =
        Stream.concat(Stream.of(command), Stream.of("-f", "-")).toArray(String[]::new);
    return sandbox.kubectl().runWithInput(stream, arguments).orThrow();
  }

  private static List<JsonNode> read(String file) {
    return Yaml.parse(Checkout.read("deploy/" + file));
  }
}
