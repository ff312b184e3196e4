package dev.jackdaw.cli.controller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.OwnCrds;
import dev.jackdaw.sandbox.AuditRecord;
import dev.jackdaw.sandbox.Ports;
import dev.jackdaw.sandbox.Sandbox;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Has a cluster of its own, since a controller acts on all of it and it begins without CRDs. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("cluster")
class ControllerProcessTest {
  private static final String LEASE = "controller.kro.run";
  private static final String LEADING = "leader_election_master_status{name=\"" + LEASE + "\"} 1";

  private static Sandbox sandbox;
  private static boolean hasCrds;

  private final List<Running> started = new ArrayList<>();
  private String namespace;

  @BeforeAll
  static void startCluster() {
    sandbox = Sandbox.start(Sandbox.Options.defaults().withAudit());
  }

  @BeforeEach
  void newNamespace() {
    namespace = sandbox.newNamespace("election");
  }

  @Test
  @Order(1)
  void withoutOurCrdsItSaysHowToInstallThem() throws Exception {
    assertRefuses(keep(Running.jackdaw(sandbox.folder(), admin())), "run `jackdaw crds | kubectl");
  }

  @Test
  void withoutAClusterItSaysWhatToCheck() throws Exception {
    assertRefuses(keep(Running.jackdaw(sandbox.folder())), "no kubeconfig was found");

    String closed = "https://127.0.0.1:" + Ports.reserve();
    Path kubeconfig =
        Files.writeString(
            sandbox.folder().resolve("closed"),
            Files.readString(sandbox.kubeconfig()).replace(sandbox.server().toString(), closed));
    assertRefuses(jackdaw("--kubeconfig=" + kubeconfig), closed, "check that the cluster is up");
  }

  @Test
  void withoutPermissionItNamesTheAccountAndTheVerb() throws Exception {
    sandbox.kubectl("create", "serviceaccount", "robot", "-n", namespace).orThrow();
    Running running = jackdaw("--kubeconfig=" + sandbox.kubeconfigFor(namespace, "robot"));
    assertRefuses(running, ":robot", "cannot list", "grant that permission");
  }

  @Test
  void withAPortInUseItNamesTheFlag() throws Exception {
    try (var taken = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
      Running running = jackdaw("--metrics-bind-address=127.0.0.1:" + taken.getLocalPort());
      assertRefuses(running, "give --metrics-bind-address another address");
    }
  }

  @Test
  void withNowhereToPutTheLeaseItNamesTheFlag() throws Exception {
    assertRefuses(jackdaw(electedIn("absent")), "not found", "--leader-election-namespace");
  }

  @Test
  void aStandbyIsReadyAndTakesOverWhenTheLeaderIsTerminated() throws Exception {
    // Longer than the test waits, so that only a release can explain the takeover.
    String[] flags = electedIn(namespace, "-leader-election-lease-duration=10m", "-zap-devel=0");
    Running leader = jackdaw(flags);
    eventually().until(() -> leader.probe("/readyz").equals("200 ok"));
    eventually().until(() -> leader.metrics().contains(LEADING));
    Running standby = jackdaw(flags);
    eventually().until(() -> standby.probe("/readyz").equals("200 ok"));

    assertThat(standby.probe("/healthz")).isEqualTo("200 ok");
    assertThat(standby.metrics()).contains("leader_election_master_status").doesNotContain(LEADING);
    assertThat(leader.metrics())
        .contains(
            LEADING,
            "rest_client_requests_total{code=\"201\",host=\"%s\",method=\"POST\"}"
                .formatted(sandbox.server().getAuthority()),
            "rest_client_request_duration_seconds_bucket{verb=\"GET\",le=\"32.768\"}",
            "process_cpu_seconds_total",
            "jvm_memory_used_bytes");

    assertThat(leader.terminate()).isZero();
    eventually().until(() -> standby.metrics().contains(LEADING));
    assertThat(leader.output().lines().map(line -> Json.parse(line).path("msg").asString()))
        .contains("Reconciling")
        .endsWith("Stopped");
  }

  @Test
  void aLeaderThatLosesTheLeaseEnds() throws Exception {
    Running leader = jackdaw(electedIn(namespace));
    eventually().until(() -> leader.probe("/readyz").equals("200 ok"));
    eventually().until(() -> leader.metrics().contains(LEADING));
    String usurp = "{\"spec\": {\"holderIdentity\": \"usurper\"}}";
    sandbox.kubectl("patch", "lease", LEASE, "-n", namespace, "-p", usurp).orThrow();

    assertThat(leader.awaitExit()).isEqualTo(2);
    assertThat(leader.output()).contains("leadership was lost", "is held by usurper");
  }

  @Test
  void itGivesWayToALeaderElsewhereAndResumesAfterIt() throws Exception {
    Running running = jackdaw();
    eventually().until(() -> running.probe("/readyz").equals("200 ok"));
    apply(
        """
        apiVersion: coordination.k8s.io/v1
        kind: Lease
        metadata: {name: %s, namespace: %s}
        spec: {holderIdentity: other, leaseDurationSeconds: 600, renewTime: "2999-01-01T00:00:00.000000Z"}
        """
            .formatted(LEASE, namespace));
    String advice = "--leader-election-namespace=" + namespace;
    eventually().until(() -> running.output().contains(advice));
    eventually()
        .untilAsserted(
            () ->
                assertThat(running.probe("/readyz"))
                    .startsWith("503 other holds")
                    .endsWith(advice));

    long writes = jackdawsWrites();
    String definition = define("Deferred");
    eventually().during(Duration.ofSeconds(1)).until(() -> jackdawsWrites() == writes);
    sandbox.kubectl("delete", "lease", LEASE, "-n", namespace).orThrow();
    eventually().until(() -> stateOf(definition).equals("Active"));
    assertThat(jackdawsWrites()).isGreaterThan(writes);
  }

  @Test
  void kroAndJackdawTakeTurnsOnOneLease() throws Exception {
    String[] flags =
        electedIn(
            namespace, "-leader-election-lease-duration=5s", "-leader-election-renew-deadline=4s");
    Running first = kro(flags);
    eventually().until(() -> first.metrics().contains(LEADING));
    Running jackdaw = jackdaw(flags);
    eventually().until(() -> jackdaw.probe("/readyz").equals("200 ok"));
    eventually().during(Duration.ofSeconds(6)).until(() -> !jackdaw.metrics().contains(LEADING));

    first.terminate();
    eventually().until(() -> jackdaw.metrics().contains(LEADING));
    Running second = kro(flags);
    eventually().until(() -> second.metrics().contains("leader_election_master_status"));
    eventually().during(Duration.ofSeconds(6)).until(() -> !second.metrics().contains(LEADING));

    assertThat(jackdaw.terminate()).isZero();
    eventually().until(() -> second.metrics().contains(LEADING));
  }

  @Test
  void besideAKroInAnotherNamespaceItWritesNotEvenItsLease() throws Exception {
    Running kro = kro(electedIn(namespace));
    eventually().until(() -> kro.metrics().contains(LEADING));
    long writes = jackdawsWrites();
    Running jackdaw = jackdaw(electedIn("default"));

    eventually().until(() -> jackdaw.probe("/readyz").endsWith("-namespace=" + namespace));
    assertThat(jackdaw.terminate()).isZero();
    assertThat(jackdawsWrites()).isEqualTo(writes);
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void whenTheApiServerGoesItIsAliveButNotReady() throws Exception {
    Running running = jackdaw();
    eventually().until(() -> running.probe("/readyz").equals("200 ok"));
    started.remove(running);
    try (running) {
      sandbox.close();
      sandbox = null;
      eventually().until(() -> running.probe("/readyz").startsWith("503 cannot watch"));
      assertThat(running.probe("/healthz")).isEqualTo("200 ok");
    }
  }

  @AfterEach
  void stopControllers() {
    started.forEach(Running::close);
    if (sandbox != null) {
      sandbox
          .kubectl("delete", "leases", "-A", "--field-selector=metadata.name=" + LEASE)
          .orThrow();
    }
  }

  @AfterAll
  static void stopCluster() {
    if (sandbox != null) {
      sandbox.close();
    }
  }

  private static void assertRefuses(Running running, String... words) throws Exception {
    assertThat(running.awaitExit()).isEqualTo(2);
    assertThat(running.output()).startsWith("jackdaw: ").contains(words).hasLineCount(1);
  }

  private Running jackdaw(String... flags) throws IOException {
    installCrds();
    return keep(Running.jackdaw(sandbox.folder(), admin(flags)));
  }

  private Running kro(String... flags) throws IOException {
    String kro = System.getenv("JACKDAW_KRO_BIN");
    assumeTrue(kro != null, "JACKDAW_KRO_BIN does not name a kro controller");
    installCrds();
    return keep(new Running(List.of(kro), sandbox.folder(), admin(flags)));
  }

  private Running keep(Running running) {
    started.add(running);
    return running;
  }

  private static void installCrds() {
    if (!hasCrds) {
      sandbox.install(OwnCrds.yaml());
      hasCrds = true;
    }
  }

  private static String[] admin(String... flags) {
    return before(flags, "--kubeconfig=" + sandbox.kubeconfig());
  }

  private static String[] electedIn(String namespace, String... flags) {
    return before(
        flags,
        "--leader-elect",
        "--leader-election-namespace=" + namespace,
        "--leader-election-retry-period=200ms");
  }

  private static String[] before(String[] flags, String... first) {
    return Stream.concat(Stream.of(first), Stream.of(flags)).toArray(String[]::new);
  }

  private String define(String kind) {
    apply(
        """
        apiVersion: kro.run/v1alpha1
        kind: ResourceGraphDefinition
        metadata: {name: %s}
        spec:
          schema: {apiVersion: v1alpha1, kind: %s, spec: {name: string}}
          resources:
            - id: config
              template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.spec.name}"}}
        """
            .formatted(namespace, kind));
    return namespace;
  }

  private static String stateOf(String definition) {
    return sandbox.kubectl("get", "rgd", definition, "-o", "jsonpath={.status.state}").stdout();
  }

  private static long jackdawsWrites() {
    return sandbox.auditLog().stream()
        .filter(AuditRecord::isWrite)
        .filter(request -> request.userAgent().startsWith("jackdaw/"))
        .count();
  }

  private static void apply(String yaml) {
    sandbox.kubectl().runWithInput(yaml, "apply", "--server-side", "-f", "-").orThrow();
  }

  private static ConditionFactory eventually() {
    return Awaitility.await().pollInterval(Duration.ofMillis(100)).atMost(Duration.ofSeconds(90));
  }
}
