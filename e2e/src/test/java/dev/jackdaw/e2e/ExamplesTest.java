package dev.jackdaw.e2e;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.sandbox.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/**
 * The examples on a real API server, with the real CRDs. No cloud or GPU operator runs, so statuses
 * are written for them.
 */
class ExamplesTest {
  private static final Path CRDS = Checkout.path("../shared/corpus/crds").normalize();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "nginx-app",
        "order-service",
        "disaggregated-llm-service",
        "ai-inference-stack",
        "eks-cluster-stack",
        "model-storage"
      })
  void itGoesFromCreationThroughAnEditToDeletionWithOnlyItsOwnRole(String name) {
    assumeTrue(Files.isDirectory(CRDS), CRDS + " is absent");

    assertWholeLife(Ran.jackdaw("demo", name, "--crds", CRDS, "--exit"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"web-service", "tenant"})
  void itDoesSoWithoutTheCrdOfADeferredKind(String name) {
    assertWholeLife(Ran.jackdaw("demo", name, "--exit"));
  }

  private static void assertWholeLife(Ran demo) {
    assertThat(demo.exitCode()).as(demo.stdout() + demo.stderr()).isZero();
    assertThat(demo.stdout())
        .containsSubsequence(
            "only the example's role",
            "is ACTIVE",
            "edits it",
            "is ACTIVE",
            "ok Its objects were deleted first");
  }

  @Test
  void theDemoNamesTheCrdsThatItLacks() {
    Ran demo = Ran.jackdaw("demo", "order-service", "--exit");

    assertThat(demo.exitCode()).isOne();
    assertThat(demo.stderr()).contains("Queue", "Table", "--crds");
  }

  @Test
  void theModelServerWaitsForTheSecretThatItsStorageMakes() {
    assumeTrue(Files.isDirectory(CRDS), CRDS + " is absent");
    Namespace namespace = Cluster.shared().newNamespace();
    Sandbox.shared().install(crdsOfBothTiers());
    for (String example : List.of("disaggregated-llm-service", "model-storage")) {
      namespace.define(Checkout.read("examples/" + example + "/definition.yaml"));
      namespace.apply(Checkout.read("examples/" + example + "/instance.yaml"));
    }

    reportSynced(namespace, "buckets.s3.aws.m.upbound.io");
    reportSynced(namespace, "keys.kms.aws.m.upbound.io");
    assertThat(namespace.awaitCondition("llm/chat", "Ready", "False"))
        .contains("weights-cloud-env not found");
    namespace.assertAbsent("leaderworkerset/chat-llm");

    reportSynced(namespace, "roles.iam.aws.m.upbound.io");
    namespace.awaitReady("xaimodelstorage/weights");
    Eventually.eventually(
        () ->
            assertThat(namespace.get("leaderworkerset/chat-llm").findValues("secretRef"))
                .map(ref -> ref.path("name").asString())
                .containsExactly("weights-cloud-env", "weights-cloud-env"));
    assertThat(namespace.get("secret/weights-cloud-env").path("data").propertyNames())
        .containsExactlyInAnyOrder(
            "MODEL_S3_BUCKET",
            "MODEL_S3_BUCKET_ARN",
            "MODEL_KMS_KEY_ARN",
            "MODEL_ROLE_ARN",
            "AWS_REGION");
  }

  @Test
  void anApiAsItIsOftenPublishedRunsUnchanged() {
    Namespace namespace = Cluster.shared().newNamespace();
    namespace.define(Checkout.read("cli/src/test/golden/lint/published/definition.yaml"));

    namespace.apply(
        "{apiVersion: kro.run/v1alpha1, kind: OpenNginx, metadata: {name: web}, spec: {ingress: {enabled: true, host: a.example.com}}}");

    namespace.await("opennginx/web", "status: {state: ACTIVE, availableReplicas: 2}");
    namespace.await("ingress/web", "spec: {ingressClassName: nginx}");
  }

  static String crdsOfBothTiers() {
    return Stream.of(
            "s3.aws.m.upbound.io/buckets",
            "kms.aws.m.upbound.io/keys",
            "iam.aws.m.upbound.io/roles",
            "cilium.io/tracingpoliciesnamespaced",
            "leaderworkerset.x-k8s.io/leaderworkersets",
            "gateway.networking.k8s.io/httproutes",
            "inference.networking.k8s.io/inferencepools",
            "inference.networking.x-k8s.io/inferenceobjectives")
        .map(file -> Checkout.read(CRDS.resolve(file + ".yaml")))
        .collect(joining("\n---\n"));
  }

  /** Writes the statuses that the example's own test observes. */
  static void playOperatorsOfTheModelServer(Namespace namespace) {
    JsonNode serving =
        Yaml.parse(
                Checkout.read(
                    "examples/disaggregated-llm-service/disaggregated-llm-service.test.yaml"))
            .getFirst()
            .at("/tests/0/steps/2/observe");
    for (List<String> object :
        List.of(
            List.of("workers", "leaderworkerset/chat-llm"),
            List.of("route", "httproute/chat-llm"),
            List.of("adapterRoutes", "httproute/chat-llm.support"))) {
      namespace.await(object.getLast(), "{}");
      namespace.setStatus(
          object.getLast(), serving.path(object.getFirst()).path("status").toString());
    }
  }

  private static void reportSynced(Namespace namespace, String kind) {
    namespace.reportSynced(kind + "/weights-models", kind);
  }
}
