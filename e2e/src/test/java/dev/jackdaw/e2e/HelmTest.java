package dev.jackdaw.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jackdaw.core.document.Json;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the manual's steps for moving a Helm release into an instance. */
class HelmTest {
  private static final String HELM = System.getenv("JACKDAW_HELM_BIN");
  private static final Path FIXTURE = Checkout.path("e2e/src/test/helm");

  @TempDir Path home;

  @Test
  void aLiveReleaseMovesIntoAnInstanceAndNothingIsRecreated() {
    assumeTrue(HELM != null, "JACKDAW_HELM_BIN is not set");
    Namespace shop = Cluster.shared().newNamespace();
    helm(shop, "install", "web", FIXTURE.resolve("chart").toString());
    shop.kubectl("scale", "deployment/web", "--replicas=3");
    shop.await("deployment/web", "status: {availableReplicas: 3}");
    List<String> before = identities(shop);
    String address = Json.text(shop.get("service/web").at("/spec/clusterIP"));

    shop.define(Checkout.read(FIXTURE.resolve("definition.yaml")));
    shop.apply("{apiVersion: kro.run/v1alpha1, kind: HelmedSite, metadata: {name: web}, spec: {}}");
    assertThat(shop.awaitCondition("helmedsite/web", "Ready", "False"))
        .contains("would overwrite metadata.labels[\"app.kubernetes.io/managed-by\"]")
        .doesNotContain(" spec.", " data.");

    String manifest = helm(shop, "get", "manifest", "web");
    shop.client()
        .runWithInput(
            manifest, "annotate", "-n", shop.name(), "-f", "-", "jackdaw.dev/adoptable=true")
        .orThrow();
    shop.awaitReady("helmedsite/web");
    shop.kubectl("delete", "secret", "-l", "owner=helm,name=web");

    assertThat(helm(shop, "list", "--short")).isBlank();
    assertThat(identities(shop)).isEqualTo(before);
    shop.await("service/web", "spec: {clusterIP: %s}".formatted(address));
    shop.await("deployment/web", "spec: {replicas: 3}");

    shop.patch("helmedsite/web", "{\"spec\": {\"greeting\": \"moved\"}}");
    shop.await("configmap/web", "data: {greeting: moved}");
    shop.kubectl("delete", "helmedsite/web", "--timeout=60s");
    assertThat(shop.list("deployments,services")).isEmpty();
    shop.assertAbsent("configmap/web");
  }

  /** Of the release's objects, and of the pods that a rollout would replace. */
  private static List<String> identities(Namespace shop) {
    String columns = "custom-columns=:.kind,:.metadata.name,:.metadata.uid";
    List<String> found =
        shop.kubectl(
                "get",
                "configmaps,services,deployments,replicasets,pods",
                "--no-headers",
                "-o",
                columns)
            .lines()
            .toList();
    assertThat(found).hasSize(7);
    return found;
  }

  private String helm(Namespace shop, String... arguments) {
    var command =
        new ProcessBuilder(
            HELM, "--kubeconfig", shop.client().kubeconfig().toString(), "-n", shop.name());
    command.command().addAll(List.of(arguments));
    for (String folder : List.of("CACHE", "CONFIG", "DATA")) {
      command.environment().put("HELM_%s_HOME".formatted(folder), home.toString());
    }
    command.environment().put("KUBECACHEDIR", home.toString());
    Program run = Program.start("helm", command);
    assertThat(run.awaitExit()).as(run.stderr()).isZero();
    return run.stdout();
  }
}
