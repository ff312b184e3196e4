package dev.jackdaw.e2e;

import static dev.jackdaw.e2e.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.sandbox.Sandbox;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

/**
 * The example's policy through the packaged program. Its kind has the example's schema and no
 * children, so that no CRD is needed.
 */
class GateTest {
  private static final Path EXAMPLE = Checkout.path("examples/gate");
  private static final Path POLICY = EXAMPLE.resolve("policy.yaml");
  private static final Path CONTEXT = EXAMPLE.resolve("context.yaml");
  private static final Path MODEST = EXAMPLE.resolve("modest.yaml");
  private static final Path OVERSIZED = EXAMPLE.resolve("oversized.yaml");
  private static final String UNSANDBOXED =
      Checkout.read(MODEST) + "  enableKernelSandbox: false\n";
  private static final Path DEFINITION = definition();

  @AutoClose private final ModelServer model = new ModelServer();
  @TempDir Path folder;

  @Test
  void aBlockedChangeNamesEveryRuleAndCostsNoCall() {
    Ran ran =
        gate(CONTEXT, OVERSIZED, Ran.file(Checkout.read(MODEST).replace("faq", "other")), "-ojson");

    assertThat(ran.exitCode()).isOne();
    assertThat(ran.json().path("allowed").asBoolean()).isFalse();
    assertThat(Json.texts(ran.json().path("reasons")))
        .satisfiesExactly(
            budget -> assertThat(budget).contains("46080 GPU-hours", "1200"),
            sandbox -> assertThat(sandbox).contains("SEC-"));
    assertThat(Json.texts(ran.json().path("reviewers")))
        .containsExactly("capacity-team", "security-team");
    assertThat(model.calls).isEmpty();
  }

  @Test
  void anInstanceOutsideTheTeamsNamespaceIsBlocked() {
    Ran ran = gate(CONTEXT, Ran.file(Checkout.read(MODEST).replace("support", "ads")));

    assertThat(ran.exitCode()).isOne();
    assertThat(ran.stdout()).contains("the namespace ads, but this change may touch only support");
    assertThat(model.calls).isEmpty();
  }

  @Test
  void aModestChangeGoesToTheModelInTheRequestThatIsPrintedAndThatTheVendorsSdkSends() {
    Ran printed = gate(CONTEXT, MODEST, "--print-requests");
    Ran ran = gate(CONTEXT, MODEST);
    var sdk =
        new ProcessBuilder(
            System.getenv("JACKDAW_NODE_BIN"),
            Path.of(System.getenv("JACKDAW_TEST_FUNCTION"))
                .resolveSibling("systemone.mjs")
                .toString(),
            printed.json().path("state").toString(),
            Yaml.parse(Checkout.read(POLICY)).getFirst().path("questions").toString());
    sdk.environment().putAll(model.environment());
    Program vendor = Program.start("sdk", sdk);

    assertThat(vendor.awaitExit()).as(vendor.stderr()).isZero();
    assertThat(List.of(printed.exitCode(), ran.exitCode())).containsExactly(2, 0);
    assertThat(ran.stdout()).contains("Allowed", "sizing is uncalibrated");
    var sent = new ModelServer.Call("/v1/systemone", "Bearer " + ModelServer.KEY, printed.json());
    assertThat(model.calls).containsExactly(sent, sent);
    assertThat(printed.json().path("questions").toString()).doesNotContain("FAQ");
  }

  @Test
  void aLevelsProbabilityBlocksThoughTheScoreIsNotThatLevelAndNoApprovalLiftsThat() {
    model.answerWith("exemption: {score: 0.16, probabilities: {'0': 0.84, '1': 0.16, '2': 0}}");
    Path ticket = Ran.file("{team: support, monthlyGpuHourLimit: 1200, description: SEC-1}");

    Ran off = gate(ticket, Ran.file(UNSANDBOXED), "--approved-by=security-team");

    assertThat(off.exitCode()).isOne();
    assertThat(off.stdout()).contains("[block]", "probability 0.84", "Reviewers: security-team");
    assertThat(gate(ticket, MODEST).exitCode()).isZero();
  }

  @Test
  void aCallForReviewHoldsAChangeUntilItsReviewerApproves() {
    model.answerWith("second-look: {noul: 0.5}");

    assertThat(gate(CONTEXT, MODEST, "--approved-by=capacity-team").exitCode()).isOne();
    assertThat(gate(CONTEXT, MODEST, "--approved-by=platform-team").exitCode()).isZero();
  }

  @Test
  void textThatASecretHidesFromTheModelHoldsTheChange() {
    Ran ran =
        gate(
            CONTEXT,
            MODEST,
            Ran.file(
                "{apiVersion: v1, kind: Secret, metadata: {name: blind, namespace: support}, stringData: {a: Llama-3.1-8B}}"));

    assertThat(ran.exitCode()).isOne();
    assertThat(ran.stdout()).contains("the model did not see all of the change");
    assertThat(model.calls.toString()).contains("meta-llama/[redacted]-Instruct");
  }

  @Test
  void aModelThatIsDownApprovesNothing() {
    model.close();

    Ran ran = gate(CONTEXT, MODEST, "-ojson");

    assertThat(ran.exitCode()).isEqualTo(2);
    assertThat(ran.json().path("allowed").asBoolean()).isFalse();
    assertThat(ran.stdout() + ran.stderr())
        .contains("ConnectException")
        .doesNotContain(ModelServer.KEY);
  }

  @Test
  void calibrationReplacesAThresholdUntilTheWordingOrTheModelChanges() throws IOException {
    Path policy =
        Files.writeString(
            folder.resolve("policy.yaml"),
            Checkout.read(POLICY).replace("jev-1.14.0}", "jev-1.14.0, requestsPerSecond: 200}"));
    model.replies =
        request -> {
          ObjectNode answer = ModelServer.calm(request);
          answer
              .withObject("/answers/second-look")
              .put("noul", request.at("/state/spec/enableKernelSandbox").asBoolean() ? 0.2 : 0.3);
          return ModelServer.Reply.ok(answer);
        };
    Object[] judge = {"gate", "--policy", policy, "--context-file", CONTEXT, DEFINITION, MODEST};

    Ran calibrated =
        run(
            "gate",
            "calibrate",
            "--policy",
            policy,
            "--changes",
            EXAMPLE.resolve("changes.yaml"),
            DEFINITION);

    assertThat(calibrated.stdout())
        .as(calibrated.stderr())
        .contains(
            "64 changes", "model-labelled", "precision", "too little data", "can hardly tell");
    assertThat(folder.resolve("policy.calibration.svg"))
        .content()
        .contains("second-look", "<polyline");
    assertThat(run(judge).stdout()).contains("probability 0.20, threshold 0.10", "doubtful");
    assertThat(
            run(Stream.concat(Stream.of(judge), Stream.of("--model=jev-1.15.0")).toArray())
                .stdout())
        .contains("Allowed", "calibrated for jev-1.14.0");
    Files.writeString(policy, Files.readString(policy).replace("Should a person", "Must a person"));
    assertThat(run(judge).stdout())
        .contains("second-look is stale")
        .doesNotContain("sizing is stale");
  }

  @Test
  void theApiServerRefusesWhatTheRulesRefuse() {
    Namespace namespace = Cluster.shared().newNamespace();
    String group = "gated.example.com";
    UnaryOperator<String> own =
        text -> text.replace("platform.example.com", group).replace("  namespace: support\n", "");
    namespace.define(own.apply(Checkout.read(DEFINITION)));
    String modest = own.apply(Checkout.read(MODEST));
    String unsandboxed = own.apply(UNSANDBOXED);
    String object = "disaggregatedllmservices." + group + "/";
    namespace.apply(own.apply(Checkout.read(OVERSIZED)).replace("faq", "older"));
    Path policy = Ran.file(own.apply(Checkout.read(POLICY)));
    Ran export =
        run(
            "gate",
            "export",
            "--policy",
            policy,
            "--context-file",
            namespace.name() + "=" + CONTEXT,
            "--kubeconfig",
            Sandbox.shared().kubeconfig(),
            Ran.file(modest));
    namespace.client().runWithInput(export.stdout(), "apply", "-f", "-").orThrow();
    Function<String, String> refusal =
        manifest ->
            namespace
                .client()
                .runWithInput(
                    manifest, "-n", namespace.name(), "apply", "--dry-run=server", "-f", "-")
                .stderr();
    String exempt =
        unsandboxed.replace(
            "metadata:",
            "metadata:\n  annotations: {security.example.com/sandbox-exemption: SEC-1}");

    eventually(
        () ->
            assertThat(refusal.apply(own.apply(Checkout.read(OVERSIZED))))
                .as(export.stderr())
                .contains("46080 GPU-hours"));
    assertThat(refusal.apply(modest.replace("maxScaleReplicas: 1", "maxScaleReplicas: 2")))
        .contains("1440 at the autoscaler's ceiling");
    assertThat(refusal.apply(unsandboxed)).contains("kernel sandbox");
    assertThat(refusal.apply(exempt)).contains("only security-team may set");
    assertThat(
            namespace
                .client()
                .runWithInput(modest, "-n", "default", "apply", "--dry-run=server", "-f", "-")
                .stderr())
        .contains("past its namespace's limit");

    namespace.apply(modest);
    assertThat(refusal.apply(unsandboxed)).contains("kernel sandbox");
    namespace.kubectl(
        "annotate",
        object + "faq",
        "security.example.com/sandbox-exemption=SEC-1",
        "--as=sam",
        "--as-group=security-team",
        "--as-group=system:masters");
    namespace.apply(unsandboxed);
    namespace.awaitReady(object + "faq");
    namespace.kubectl("annotate", object + "older", "jackdaw.dev/indirect-edit=none");
    assertThat(
            namespace
                .client()
                .run(
                    "-n",
                    namespace.name(),
                    "annotate",
                    object + "older",
                    "jackdaw.dev/approve-prune=a")
                .stderr())
        .contains("46080 GPU-hours");
    namespace.kubectl("delete", object + "older", "--timeout=2m");

    String claim =
        "{apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: gpus}, spec: {devices: {requests: [{name: gpus, exactly: {deviceClassName: gpu.nvidia.com, count: %s}}]}}}";
    eventually(() -> assertThat(refusal.apply(claim.formatted(2))).contains("exceeded quota"));
    assertThat(refusal.apply(claim.formatted(1))).isEmpty();
  }

  @Test
  void theExportedRulesHoldInEveryVersionOrAskToBeExportedAgain() {
    Namespace namespace = Cluster.shared().newNamespace();
    String definition =
        """
        apiVersion: kro.run/v1alpha1
        kind: ResourceGraphDefinition
        metadata: {name: stall}
        spec:
          schema: {group: gated.example.com, kind: Stall, %s}
          resources: []
        """;
    String first = definition.formatted("apiVersion: v1, spec: {size: integer}");
    String hub = "apiVersion: v2, spec: {seats: integer, tier: string | default=basic}";
    String moved =
        definition.formatted(
            hub
                + ", previousVersions: [{apiVersion: v1, served: true, spec: {size: integer}, conversion: {toHub: {spec: {seats: '${schema.spec.size}'}}, fromHub: {spec: {size: '${schema.spec.seats}'}}}}]");
    String stall =
        "---\n{apiVersion: gated.example.com/%s, kind: Stall, metadata: {name: %s}, spec: {%s}}";
    BiFunction<String, String, String> refusal =
        (version, spec) ->
            namespace
                .client()
                .runWithInput(
                    stall.formatted(version, "new", spec),
                    "-n",
                    namespace.name(),
                    "create",
                    "--dry-run=server",
                    "--validate=false",
                    "-f",
                    "-")
                .stderr();
    namespace.define(first);
    namespace.apply(stall.formatted("v1", "older", "size: 9"));
    namespace.awaitReady("stalls.v1.gated.example.com/older");

    namespace.apply(exportLimitOn("seats", moved));
    eventually(() -> assertThat(refusal.apply("v1", "size: 9")).contains("gate export` again"));

    // The migration gives a default to an instance that breaks the rule.
    namespace.define(moved);
    eventually(() -> assertThat(refusal.apply("v1", "size: 9")).contains("too large"));
    eventually(() -> assertThat(refusal.apply("v2", "seats: 9")).contains("too large"));
    eventually(() -> assertThat(refusal.apply("v1", "size: 2")).isEmpty());
    namespace.awaitCondition("rgd/stall", "StorageMigrated", "True");
    String older = "stalls.v2.gated.example.com/older";
    namespace.kubectl(
        "create", "role", "edit", "--verb=get,patch", "--resource=stalls.gated.example.com");
    namespace.kubectl("create", "rolebinding", "edit", "--role=edit", "--user=sam");
    eventually(
        () ->
            assertThat(
                    namespace
                        .client()
                        .run(
                            "-n",
                            namespace.name(),
                            "label",
                            older,
                            "a=b",
                            "--as=sam",
                            "--field-manager=kro")
                        .stderr())
                .contains("too large"));

    namespace.apply(exportLimitOn("size", first));
    eventually(() -> assertThat(refusal.apply("v2", "seats: 2")).contains("gate export` again"));
    namespace.apply(definition.formatted(hub));
    eventually(
        () ->
            assertThat(namespace.get("crd/stalls.gated.example.com").at("/spec/versions"))
                .hasSize(1));
    eventually(() -> assertThat(refusal.apply("v2", "seats: 9")).contains("gate export` again"));
    namespace.kubectl("delete", older, "--timeout=2m");

    namespace.apply(exportLimitOn("seats", definition.formatted(hub)));
    eventually(() -> assertThat(refusal.apply("v2", "seats: 2")).isEmpty());
  }

  /** The rule passes an object that lacks the field, as one of another version does. */
  private String exportLimitOn(String field, String definition) {
    String policy =
        """
        version: 1
        name: stalls
        guards: {group: gated.example.com, kind: Stall}
        rules:
          - {name: small, expression: "object.spec.?%s.orValue(0) <= 2", message: too large, reviewers: [capacity]}
        """
            .formatted(field);
    Ran export = run("gate", "export", "--policy", Ran.file(policy), Ran.file(definition));
    assertThat(export.exitCode()).as(export.stderr()).isZero();
    return export.stdout();
  }

  @Test
  void aProxyIsAskedForATunnelWithItsLoginAndSeesNoKey() throws IOException {
    var heads = new CopyOnWriteArrayList<String>();
    try (var proxy = new ServerSocket(0, 10, InetAddress.ofLiteral("127.0.0.1"))) {
      Thread.startVirtualThread(() -> refuseTunnels(proxy, heads));
      Ran ran =
          Ran.with(
              Map.of(
                  "TYPESAFE_BASE_URL",
                  "https://model.test",
                  "TYPESAFE_API_KEY",
                  ModelServer.KEY,
                  "NO_PROXY",
                  "other.test",
                  "HTTPS_PROXY",
                  "http://ann:hunter2@127.0.0.1:" + proxy.getLocalPort()),
              "gate",
              "--policy=" + POLICY,
              "--context-file=" + CONTEXT,
              MODEST,
              "--definitions=" + DEFINITION);

      assertThat(ran.exitCode()).isEqualTo(2);
      assertThat(ran.stdout() + ran.stderr()).contains("403").doesNotContain("hunter2");
      assertThat(heads.getFirst())
          .startsWith("CONNECT model.test:443 ")
          .contains("Proxy-Authorization: Basic YW5uOmh1bnRlcjI=")
          .doesNotContain(ModelServer.KEY);
    }
  }

  private static void refuseTunnels(ServerSocket proxy, List<String> heads) {
    while (!proxy.isClosed()) {
      try (Socket client = proxy.accept()) {
        var head = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
        heads.add(String.join("\n", head.lines().takeWhile(line -> !line.isEmpty()).toList()));
        client
            .getOutputStream()
            .write("HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n".getBytes(UTF_8));
      } catch (IOException _) {
        // The client has gone, or the test has ended.
      }
    }
  }

  private Ran gate(Path context, Object... arguments) {
    return run(
        Stream.concat(
                Stream.of(
                    "gate",
                    "--policy",
                    POLICY,
                    "--context-file",
                    context,
                    "--definitions",
                    DEFINITION),
                Stream.of(arguments))
            .toArray());
  }

  private Ran run(Object... arguments) {
    return Ran.with(model.environment(), arguments);
  }

  private static Path definition() {
    var definition =
        (ObjectNode)
            Yaml.parse(Checkout.read("examples/disaggregated-llm-service/definition.yaml"))
                .getFirst();
    definition.withObjectProperty("metadata").put("name", "gated");
    definition.withObject("/spec/schema").remove(List.of("status", "shortNames"));
    definition.withObjectProperty("spec").putArray("resources");
    return Ran.file(Yaml.write(definition));
  }
}
