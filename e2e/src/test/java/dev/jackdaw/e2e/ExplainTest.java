package dev.jackdaw.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.sandbox.Sandbox;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ExplainTest {
  private static final String INNER =
      """
      apiVersion: kro.run/v1alpha1
      kind: ResourceGraphDefinition
      metadata: {name: explain-inner}
      spec:
        schema: {apiVersion: v1, kind: ExplainInner, spec: {wanted: string}}
        resources:
          - id: gate
            readyWhen: ["${gate.data.state == 'open'}"]
            template: {apiVersion: v1, kind: ConfigMap, metadata: {name: gate}, data: {state: "${schema.spec.wanted}"}}
      """;
  private static final String OUTER =
      """
      apiVersion: kro.run/v1alpha1
      kind: ResourceGraphDefinition
      metadata: {name: explain-outer}
      spec:
        schema: {apiVersion: v1, kind: ExplainOuter, spec: {wanted: string, extra: boolean | default=false}}
        resources:
          - id: inner
            readyWhen: ["${inner.status.state == 'ACTIVE'}"]
            template: {apiVersion: kro.run/v1, kind: ExplainInner, metadata: {name: inner}, spec: {wanted: "${schema.spec.wanted}"}}
          - {id: after, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: after}, data: {k: "${inner.metadata.name}"}}}
          - {id: extra, includeWhen: ["${schema.spec.extra}"], template: {apiVersion: v1, kind: ConfigMap, metadata: {name: extra}}}
      """;

  private final Namespace namespace = Cluster.shared().newNamespace();

  @Test
  void itShowsWhatBlocksCreationAndDeletionAndKeepsThatCurrent() {
    namespace.define(INNER);
    namespace.define(OUTER);
    namespace.apply(
        "{apiVersion: kro.run/v1, kind: ExplainOuter, metadata: {name: demo}, spec: {wanted: shut}}");
    awaitTree(
        "explainouters/demo",
        """
        ExplainOuter NS/demo  waiting
        ├─ inner: ExplainInner NS/inner  waiting
        │  │ ExplainInner NS/inner is not ready: readyWhen ${inner.status.state == 'ACTIVE'} is false. It reports IN_PROGRESS: waiting for resource "gate": ConfigMap NS/gate is not ready: readyWhen ${gate.data.state == 'open'} is false
        │  │ inner.status.state = "IN_PROGRESS"
        │  └─ gate: ConfigMap NS/gate  waiting
        │       ConfigMap NS/gate is not ready: readyWhen ${gate.data.state == 'open'} is false
        │       gate.data.state = "shut"
        ├─ after: ConfigMap  blocked
        │    its dependency "inner" is not ready
        └─ extra: ConfigMap  excluded
             left out: ${schema.spec.extra} is false
             schema.spec.extra = false
        """);

    try (Program watch =
        Program.start(
            "explain",
            Program.jackdaw(
                "explain",
                "ExplainOuter/demo",
                "--watch",
                "-n",
                namespace.name(),
                "--kubeconfig=" + Sandbox.shared().kubeconfig()))) {
      Eventually.eventually(() -> assertThat(watch.stdout()).contains("demo  waiting"));
      namespace.patch("explainouter/demo", "spec: {wanted: open}");
      Eventually.eventually(
          () -> assertThat(watch.stdout()).contains("demo  ready", "after  ready"));

      namespace.patch("configmap/after", "metadata: {finalizers: [example.com/hold]}");
      namespace.kubectl("delete", "explainouter/demo", "--wait=false");
      awaitTree(
          "explainouter.kro.run/demo",
          """
          ExplainOuter NS/demo  deleting
          │ held by the finalizer kro.run/finalizer
          ├─ after: ConfigMap NS/after  deleting
          │    held by the finalizer example.com/hold
          └─ inner: ExplainInner NS/inner  waiting
             │ it is deleted once the objects above it have gone
             └─ gate: ConfigMap NS/gate  ready
          """);
      namespace.patch("configmap/after", "metadata: {finalizers: null}");
      assertThat(watch.awaitExit()).isZero();
      assertThat(watch.stderr()).contains("has gone");
    }
    assertThat(explain("explainouter/demo"))
        .satisfies(
            ran -> assertThat(ran.exitCode()).isEqualTo(1),
            ran -> assertThat(ran.stderr()).contains("there is no ExplainOuter"));
    assertThat(explain("explainoutr/demo").stderr()).contains("did you mean `ExplainOuter`?");
  }

  @Test
  void itNamesAMissingPermissionAndShowsNoSecret() {
    namespace.kubectl("create", "serviceaccount", "weak");
    namespace.kubectl("create", "role", "weak", "--verb=get", "--resource=secrets,configmaps");
    namespace.kubectl(
        "create",
        "rolebinding",
        "weak",
        "--role=weak",
        "--serviceaccount=" + namespace.name() + ":weak");
    namespace.kubectl("create", "secret", "generic", "token", "--from-literal=pin=4711");
    namespace.define(
        """
        apiVersion: kro.run/v1alpha1
        kind: ResourceGraphDefinition
        metadata: {name: explain-weak}
        spec:
          serviceAccountName: weak
          schema: {apiVersion: v1, kind: ExplainWeak}
          resources:
            - {id: token, readyWhen: ["${size(token.data.pin) > 99}"], externalRef: {apiVersion: v1, kind: Secret, metadata: {name: token}}}
            - {id: note, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: note}}}
        """);
    namespace.apply(
        "{apiVersion: kro.run/v1, kind: ExplainWeak, metadata: {name: demo}, spec: {}}");
    namespace.await("explainweak/demo", "status: {state: ERROR}");

    JsonNode tree = explain("explainweak/demo", "-o", "json").json();

    assertThat(tree.path("details")).isEmpty();
    assertThat(tree.at("/children/0/details/1").asString())
        .isEqualTo("token.data.pin = [redacted]");
    assertThat(tree.at("/children/1/state").asString()).isEqualTo("failed");
    assertThat(tree.at("/children/1/details/0").asString())
        .contains(":weak\" cannot patch resource \"configmaps\"")
        .doesNotContain("waiting for");
    assertThat(tree.toString()).doesNotContain("4711", "NDcxMQ");
  }

  @Test
  void itHidesAnInputThatGoesIntoASecretAndWhatIsComputedFromIt() {
    namespace.define(
        """
        apiVersion: kro.run/v1alpha1
        kind: ResourceGraphDefinition
        metadata: {name: explain-input}
        spec:
          schema: {apiVersion: v1, kind: ExplainInput, spec: {pin: string, town: string}}
          resources:
            - {id: words, def: {loud: "${schema.spec.pin.upperAscii()}", town: "${schema.spec.town}"}}
            - {id: key, template: {apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {pin: "${schema.spec.pin}"}}}
            - id: copy
              includeWhen: ["${schema.spec.pin == schema.spec.town}"]
              template: {apiVersion: v1, kind: ConfigMap, metadata: {name: copy}, data: {loud: "${words.loud}"}}
        """);
    namespace.apply(
        "{apiVersion: kro.run/v1, kind: ExplainInput, metadata: {name: demo}, spec: {pin: 'q7%x', town: Leeds}}");
    namespace.awaitReady("explaininput/demo");

    assertThat(explain("explaininput/demo").stdout())
        .doesNotContainIgnoringCase("q7%x")
        .contains(
            "schema.spec.pin = [redacted]",
            "words.loud = [redacted]",
            "schema.spec.town = \"Leeds\"",
            "words.town = \"Leeds\"");
  }

  private void awaitTree(String subject, String expected) {
    Eventually.eventually(
        () ->
            assertThat(explain(subject).stdout().replace(namespace.name(), "NS"))
                .isEqualTo(expected));
  }

  private Ran explain(String... arguments) {
    return Ran.jackdaw(
        Stream.of(
                Stream.of(
                    "explain",
                    "-n",
                    namespace.name(),
                    "--kubeconfig=" + Sandbox.shared().kubeconfig()),
                Stream.of(arguments))
            .flatMap(part -> part)
            .toArray());
  }
}
