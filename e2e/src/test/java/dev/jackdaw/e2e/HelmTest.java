package dev.jackdaw.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Follows the manual's steps for moving a Helm release into an instance. */
class HelmTest {
  private static final Path FIXTURE = Checkout.path("e2e/src/test/helm");

  @Test
  void aLiveReleaseMovesIntoAnInstanceAndNothingIsRecreated() {
    Namespace shop = Cluster.shared().newNamespace();
    Helm helm = Helm.in(shop);
    helm.run("install", "web", FIXTURE.resolve("chart"));
    shop.kubectl("scale", "deployment/web", "--replicas=3");
    shop.await("deployment/web", "status: {availableReplicas: 3}");
    List<String> before = identities(shop);
    String address = Json.text(shop.get("service/web").at("/spec/clusterIP"));

    shop.define(Checkout.read(FIXTURE.resolve("definition.yaml")));
    shop.apply("{apiVersion: kro.run/v1alpha1, kind: HelmedSite, metadata: {name: web}, spec: {}}");
    assertThat(shop.awaitCondition("helmedsite/web", "Ready", "False"))
        .contains("would overwrite metadata.labels[\"app.kubernetes.io/managed-by\"]")
        .doesNotContain(" spec.", " data.");

    String manifest = helm.run("get", "manifest", "web");
    shop.client()
        .runWithInput(
            manifest, "annotate", "-n", shop.name(), "-f", "-", "jackdaw.dev/adoptable=true")
        .orThrow();
    shop.awaitReady("helmedsite/web");
    shop.kubectl("delete", "secret", "-l", "owner=helm,name=web");

    assertThat(helm.run("list", "--short")).isBlank();
    assertThat(identities(shop)).isEqualTo(before);
    shop.await("service/web", "spec: {clusterIP: %s}".formatted(address));
    shop.await("deployment/web", "spec: {replicas: 3}");

    shop.patch("helmedsite/web", "{\"spec\": {\"greeting\": \"moved\"}}");
    shop.await("configmap/web", "data: {greeting: moved}");
    shop.kubectl("delete", "helmedsite/web", "--timeout=2m");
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
}
