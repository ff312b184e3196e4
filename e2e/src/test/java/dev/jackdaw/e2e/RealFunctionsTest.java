package dev.jackdaw.e2e;

import static dev.jackdaw.e2e.Eventually.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.Yaml;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The engine and the tools, with the three common functions. */
class RealFunctionsTest {
  private static final Path SAMPLES = RealFunctions.SAMPLES;
  private static final Path CRDS = Checkout.path("../shared/corpus/crds").normalize();
  private static final Path EXAMPLE = Checkout.path("examples/model-storage-crossplane");
  private static final List<String> FLAGS = new ArrayList<>(List.of("--insecure-functions"));
  private static RealFunctions functions;
  private static CompositeCluster cluster;

  private final Namespace namespace = cluster.newNamespace();

  @BeforeAll
  static void start() throws IOException {
    functions =
        RealFunctions.start(
            List.of(
                "function-go-templating", "function-auto-ready", "function-patch-and-transform"),
            "--insecure");
    functions
        .addresses()
        .forEach((name, address) -> FLAGS.add("--function=" + name + "=" + address));
    cluster = new CompositeCluster();
    cluster.sandbox.install(
        Stream.of("User", "AccessKey")
            .map(
                kind ->
"""
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %ss.iam.aws.m.upbound.io},
 spec: {group: iam.aws.m.upbound.io, scope: Namespaced, names: {kind: %s, plural: %1$ss}, versions: [{name: v1beta1, served: true, storage: true,
  subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
"""
                        .formatted(kind.toLowerCase(Locale.ROOT), kind))
            .collect(joining("---\n")));
    cluster.grantFor(SAMPLES.resolve("v2-app"), SAMPLES.resolve("v2-connection-secret"));
    cluster.start(FLAGS.toArray(String[]::new));
  }

  @AfterAll
  static void stop() {
    Optional.ofNullable(functions).ifPresent(RealFunctions::close);
    Optional.ofNullable(cluster).ifPresent(CompositeCluster::close);
  }

  @ParameterizedTest
  @CsvSource({"gt-credentials, -c", "pt-basic, -c", "pt-multistep, -r"})
  void renderGivesWhatUpstreamExpects(String sample, String flag) {
    Path folder = SAMPLES.resolve(sample);
    Path credentials = SAMPLES.resolve("gt-credentials/credentials.yaml");

    Ran ran =
        withFunctions(
            "render",
            folder.resolve("xr.yaml"),
            folder.resolve("composition.yaml"),
            folder.resolve("functions.yaml"),
            flag,
            "--function-credentials",
            credentials);

    List<JsonNode> found = Yaml.parse(ran.stdout());
    List<JsonNode> expected = Yaml.parse(Checkout.read(folder.resolve("expected.yaml")));
    assertThat(found).as(ran.stderr()).hasSizeGreaterThanOrEqualTo(expected.size());
    for (int i = 0; i < expected.size(); i++) {
      assertThat(isSubset(expected.get(i), found.get(i)))
          .as("%s in %s", expected.get(i), found.get(i))
          .isTrue();
    }
  }

  @ParameterizedTest
  @CsvSource({"composition-templated-yaml, app-templated-yaml", "composition-yaml, app-yaml"})
  void theAppLivesAndGoes(String file, String composition) {
    create("v2-app", file, composition, "app");
    namespace.awaitReady("app/my-app");
    namespace.await(
        "app/my-app",
        "status: {replicas: 2, address: %s}"
            .formatted(composed("services", "my-app").get("service").at("/spec/clusterIP")));
    String deployment =
        "deployment/" + Metadata.of(composed("deployments", "my-app").get("deployment")).name();

    namespace.patch("app/my-app", "spec: {image: caddy}");
    eventually(
        () ->
            assertThat(namespace.get(deployment).findValuesAsString("image"))
                .containsExactly("caddy"));
    namespace.awaitReady("app/my-app");

    namespace.kubectl("delete", "app/my-app");
    namespace.kubectl("wait", "--for=delete", "--timeout=2m", deployment);
    eventually(() -> assertThat(namespace.list("services")).isEmpty());
  }

  @ParameterizedTest
  @ValueSource(strings = {"go-templating", "patch-and-transform"})
  void theConnectionSecretLivesAndGoes(String function) {
    create(
        "v2-connection-secret", "composition-" + function, "useraccesskeys-" + function, "my-keys");
    eventually(() -> assertThat(composed("users,accesskeys", "my-keys")).hasSize(3));
    composed("users,accesskeys", "my-keys")
        .forEach(
            (key, object) -> {
              object
                  .at("/spec/writeConnectionSecretToRef/name")
                  .stringValueOpt()
                  .ifPresent(
                      secret ->
                          namespace.kubectl(
                              "create",
                              "secret",
                              "generic",
                              secret,
                              "--from-literal=username=" + key,
                              "--from-literal=password=first"));
              namespace.reportSynced(
                  object.path("kind").asString() + "/" + Metadata.of(object).name(), "none");
            });
    namespace.awaitReady("useraccesskey/my-keys");
    namespace.await(
        "secret/my-keys-connection-details",
        "data: {user-0: YWNjZXNza2V5LTA=, password-1: Zmlyc3Q=}");

    namespace.patch("secret/my-keys-accesskey-secret-1", "data: {password: bmV4dA==}");
    namespace.await("secret/my-keys-connection-details", "data: {password-1: bmV4dA==}");

    namespace.kubectl("delete", "useraccesskey/my-keys");
    namespace.kubectl("wait", "--for=delete", "--timeout=2m", "secret/my-keys-connection-details");
    eventually(() -> assertThat(namespace.list("users,accesskeys")).isEmpty());
  }

  @Test
  void theExamplesTestsPass() {
    Ran ran = withFunctions("test", EXAMPLE, "--crds", CRDS);

    assertThat(ran.exitCode()).as(ran.stdout() + ran.stderr()).isZero();
  }

  @Test
  void aGraphUsesTheXrAndTheModelServerWaitsForItsSecret() {
    cluster.sandbox.install(ExamplesTest.crdsOfBothTiers());
    Path llm = Checkout.path("examples/disaggregated-llm-service");
    cluster.grant(
        Checkout.read(EXAMPLE.resolve("role.yaml"))
            + "---\n"
            + Checkout.read(llm.resolve("role.yaml")));
    CompositeCluster.define(
        namespace,
        Checkout.read(EXAMPLE.resolve("xrd.yaml"))
            + "---\n"
            + Checkout.read(EXAMPLE.resolve("composition.yaml")));
    for (Path example : List.of(EXAMPLE, llm)) {
      namespace.define(Checkout.read(example.resolve("definition.yaml")));
      namespace.apply(Checkout.read(example.resolve("instance.yaml")));
    }

    namespace.reportSynced("buckets.s3.aws.m.upbound.io/weights-models", "arn:bucket");
    namespace.reportSynced("keys.kms.aws.m.upbound.io/weights-models", "arn:key");
    namespace.await("roles.iam.aws.m.upbound.io/weights-models", "{}");
    assertThat(namespace.awaitCondition("llm/chat", "Ready", "False"))
        .contains("weights-cloud-env not found");
    namespace.assertAbsent("secret/weights-cloud-env");

    namespace.reportSynced("roles.iam.aws.m.upbound.io/weights-models", "arn:role");
    namespace.awaitReady("modelstore/weights");
    namespace.await(
        "serviceaccount/model-reader",
        "metadata: {annotations: {eks.amazonaws.com/role-arn: 'arn:role'}}");
    namespace.await("secret/weights-cloud-env", "data: {MODEL_ROLE_ARN: YXJuOnJvbGU=}");
    ExamplesTest.playOperatorsOfTheModelServer(namespace);
    namespace.awaitReady("llm/chat");
  }

  private void create(String sample, String compositionFile, String composition, String xrFile) {
    Function<String, String> read =
        file -> Checkout.read(SAMPLES.resolve(sample).resolve(file + ".yaml"));
    CompositeCluster.define(namespace, read.apply("xrd") + "\n---\n" + read.apply(compositionFile));
    var xr = (ObjectNode) Yaml.parse(read.apply(xrFile)).getFirst();
    xr.withObjectProperty("metadata").remove("namespace");
    xr.withObject("/spec/crossplane/compositionRef").put("name", composition);
    namespace.apply(xr.toString());
  }

  private Map<String, JsonNode> composed(String kinds, String xr) {
    return CompositeCluster.composed(namespace, kinds, xr);
  }

  private static Ran withFunctions(Object... arguments) {
    return Ran.jackdaw(Stream.concat(Stream.of(arguments), FLAGS.stream()).toArray());
  }

  /** As the samples' README says to compare them. */
  private static boolean isSubset(JsonNode expected, JsonNode found) {
    if (expected.isArray()) {
      return expected
          .valueStream()
          .allMatch(item -> found.valueStream().anyMatch(other -> isSubset(item, other)));
    }
    return expected.isObject()
        ? expected
            .propertyStream()
            .allMatch(
                field ->
                    field.getKey().equals("ownerReferences")
                        || isSubset(field.getValue(), found.path(field.getKey())))
        : Json.same(expected, found);
  }
}
