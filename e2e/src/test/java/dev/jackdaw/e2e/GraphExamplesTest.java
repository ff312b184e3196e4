package dev.jackdaw.e2e;

import static dev.jackdaw.e2e.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.sandbox.Kubectl;
import dev.jackdaw.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The examples that hold a Graph, run by their READMEs, and the tools on a live Graph. */
class GraphExamplesTest {
  private static final String SANDBOX = "sandbox -- --feature-gates=GraphKind=true";
  private static final Pattern COMMANDS = Pattern.compile("(?ms)^```sh\n(.*?)^```");
  private static final Path BINARIES = Sandbox.Options.defaults().binaries().toAbsolutePath();
  private static final String HASH =
      "/spec/template/metadata/annotations/example.com~1settings-hash";
  private static final String VAULT =
      """
      apiVersion: kro.run/v1alpha1
      kind: Graph
      metadata: {name: vault, namespace: bank}
      spec:
        serviceAccountName: teller
        nodes:
          - id: key
            template: {apiVersion: v1, kind: Secret, metadata: {name: %s}, stringData: {pin: hunter2hunter2}}
      """;

  private static Program sandbox;
  private static Kubectl kubectl;

  @BeforeAll
  static void start() {
    sandbox = Program.start("sandbox", Program.jackdaw(SANDBOX.split(" ", -1)));
    eventually(() -> assertThat(sandbox.stdout()).as(sandbox.stderr()).endsWith("\n"));
    kubectl = new Kubectl(BINARIES.resolve("kubectl"), Path.of(sandbox.stdout().strip()));
  }

  @AfterAll
  static void stop() {
    sandbox.close();
  }

  @Test
  void everyLabelledNamespaceGetsAQuota() {
    followReadme("namespace-quotas");
    var platform = new Namespace(kubectl, "platform");
    var blue = new Namespace(kubectl, "blue");
    String graph = Checkout.read("examples/namespace-quotas/graph.yaml");
    blue.await("resourcequota/team", "spec: {hard: {pods: '20'}}");
    awaitExplanation(
        platform, "quotas", "Graph platform/quotas  ready", "ResourceQuota blue/team  ready");

    assertThat(diff(graph).stdout()).isEmpty();
    String edited = graph.replace("\"20\"", "\"30\"");
    Ran diff = jackdaw("diff", Ran.file(edited), "--server-dry-run");
    assertThat(diff.stdout())
        .as(diff.stderr())
        .containsSubsequence("update ResourceQuota", "blue/team", "20", "30")
        .doesNotContain("reject");
    platform.apply(edited);
    blue.await("resourcequota/team", "spec: {hard: {pods: '30'}}");
    platform.awaitReady("graph/quotas");

    // After a bad edit, both tools go by the spec that the controller still applies.
    platform.apply(edited.replace("pods.small", "pods.smal"));
    awaitExplanation(
        platform,
        "quotas",
        "Graph platform/quotas  failed",
        "smal",
        "ResourceQuota blue/team  ready");
    assertThat(diff(graph).stdout()).containsSubsequence("update ResourceQuota", "30", "20");
    platform.apply(graph);

    blue.kubectl("label", "namespace", "blue", "example.com/quota-");
    blue.awaitAbsent("resourcequota/team");
    platform.kubectl("delete", "graph/quotas", "--timeout=120s");
  }

  @Test
  void someoneElsesDeploymentIsPatchedAndLeftAsItWas() {
    followReadme("restart-on-change");
    var shop = new Namespace(kubectl, "shop");
    String graph = Checkout.read("examples/restart-on-change/graph.yaml");
    eventually(
        () -> {
          String hash = Json.text(shop.get("deployment/storefront").at(HASH));
          assertThat(
                  Checkout.read("examples/restart-on-change/restart.test.yaml")
                      .split("welcome", -1)[1])
              .contains('"' + hash + '"');
        });
    awaitExplanation(
        shop, "restart-storefront", "Deployment shop/storefront  ready", "it is patched");

    assertThat(diff(graph).stdout()).isEmpty();
    assertThat(diff(graph.replace("settings-hash", "hash")).stdout())
        .contains(
            "patch Deployment (resource restart)", "example.com/settings-hash", "example.com/hash");
    assertThat(diff(graph.substring(0, graph.indexOf("    - id: restart"))).stdout())
        .contains("patch Deployment (resource restart)", "the patch is withdrawn");

    shop.kubectl("delete", "graph/restart-storefront", "--timeout=120s");
    assertThat(shop.get("deployment/storefront").at(HASH).isMissingNode()).isTrue();
    assertThat(shop.list("deployments")).hasSize(1);
  }

  @Test
  void aHeldDeletionIsForecastListedAndDecided() {
    var bank = new Namespace(kubectl, "bank");
    bank.kubectl("create", "namespace", "bank");
    bank.kubectl("create", "serviceaccount", "teller");
    kubectl
        .runWithInput(
            jackdaw("rbac", Ran.file(VAULT.formatted("a")), "--service-account").stdout(),
            "apply",
            "-f",
            "-")
        .orThrow();
    bank.define(VAULT.formatted("a"));

    String forecast = diff(VAULT.formatted("b")).stdout();
    assertThat(forecast)
        .contains("hold the deletion of Secret", "annotate the Graph")
        .doesNotContain("hunter2");
    bank.apply(VAULT.formatted("b"));
    bank.awaitCondition("graph/vault", "DeletionHeld", "True");
    eventually(
        () -> {
          String token =
              Json.text(jackdaw("prune", "list", "-o", "json").json().at("/objects/0/approval"));
          assertThat(forecast).contains('"' + token + '"');
        });
    awaitExplanation(
        bank, "vault", "Secret bank/a  held", "jackdaw prune approve graph/vault -n bank");
    assertThat(jackdaw("portability", "-n", "bank").stdout())
        .contains("graph/vault: it is a Graph");
    assertThat(jackdaw("portability", "-n", "bank", "--kro-version=0.10").stdout())
        .contains("graph/vault: objects are held")
        .doesNotContain("it is a Graph");
    assertThat(jackdaw("prune", "approve", "graph/valut").stderr())
        .contains("there is no Graph valut");
    assertThat(
            jackdaw("prune", "release", "graph/vault", "-n", "bank", "--timeout=120s").exitCode())
        .isZero();

    bank.apply(VAULT.formatted("c"));
    eventually(
        () ->
            assertThat(jackdaw("prune", "list", "graph/vault").stdout()).contains("Secret bank/b"));
    assertThat(
            jackdaw("prune", "approve", "graph/vault", "-n", "bank", "--timeout=120s").exitCode())
        .isZero();
    eventually(() -> assertThat(bank.list("secrets")).containsExactly("secret/a", "secret/c"));
  }

  /** A command that waits has a short timeout, so it is run again on a slow machine. */
  private static void followReadme(String example) {
    String readme = Checkout.read("examples/" + example + "/README.md");
    assertThat(readme).contains("`jackdaw " + SANDBOX + "`");
    List<String> commands =
        COMMANDS.matcher(readme).results().flatMap(block -> block.group(1).lines()).toList();
    assertThat(commands).isNotEmpty();
    for (String command : commands) {
      if (command.startsWith("kubectl wait")) {
        eventually(() -> type(command, example));
      } else {
        type(command, example);
      }
    }
  }

  private static void type(String command, String example) {
    String launcher =
        "jackdaw() { '%s' \"$@\"; }; ".formatted(String.join("' '", Program.jackdaw().command()));
    var shell =
        new ProcessBuilder("bash", "-c", launcher + command)
            .directory(Checkout.path("examples/" + example).toFile());
    shell.environment().put("KUBECONFIG", kubectl.kubeconfig().toString());
    shell.environment().merge("PATH", BINARIES.toString(), (old, ours) -> ours + ":" + old);
    Program program = Program.start("readme", shell);
    assertThat(program.awaitExit()).as("%s: %s", command, program.stderr()).isZero();
  }

  private static void awaitExplanation(Namespace namespace, String graph, String... parts) {
    eventually(
        () -> {
          Ran explained = jackdaw("explain", "graph/" + graph, "-n", namespace.name());
          assertThat(explained.stdout())
              .as(explained.stderr())
              .contains(parts)
              .doesNotContain("hunter2");
        });
  }

  private static Ran diff(String graph) {
    Ran diff = jackdaw("diff", Ran.file(graph));
    assertThat(diff.stderr()).contains(" in 1 instance.");
    return diff;
  }

  private static Ran jackdaw(Object... arguments) {
    return Ran.with(Map.of("KUBECONFIG", kubectl.kubeconfig().toString()), arguments);
  }
}
