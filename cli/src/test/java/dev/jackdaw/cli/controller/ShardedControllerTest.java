package dev.jackdaw.cli.controller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.OwnCrds;
import dev.jackdaw.sandbox.AuditRecord;
import dev.jackdaw.sandbox.Ports;
import dev.jackdaw.sandbox.Sandbox;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Replicas in processes of their own, each with an account by which the audit log knows it. */
@Tag("cluster")
class ShardedControllerTest {
  private static final String LEADING =
      "leader_election_master_status{name=\"controller.kro.run\"} 1";
  private static final int INSTANCES = 30;

  /** The one account that has only the rights which its test grants. */
  private static final String LIMITED = "limited";

  private static Sandbox sandbox;

  private final String namespace = sandbox.newNamespace("shards");
  private final List<Running> started = new ArrayList<>();

  @BeforeAll
  static void startCluster() {
    sandbox = Sandbox.start(Sandbox.Options.defaults().withAudit());
    sandbox.install(OwnCrds.yaml());
  }

  @Test
  void replicasDivideTheWorkAndTakeOverFromOneThatDies() throws Exception {
    Running leader = replica("a", 6);
    awaitShares(6, 6L);
    replica("b", 6);
    Running last = replica("c", 6);
    awaitShares(6, 2L, 2L, 2L);
    define("Divided");

    applyInstances("Divided", "one");

    awaitChildren("one");
    eventually().untilAsserted(() -> assertThat(childWrites()).hasSize(INSTANCES));
    assertThat(writersOf(childWrites())).containsOnly("a", "b", "c");
    assertThat(
            writersOf(
                writesTo(
                    Set.of(
                        "resourcegraphdefinitions",
                        "graphrevisions",
                        "customresourcedefinitions"))))
        .containsOnly("a");

    // Only its own shards' instances and children are in a replica's memory.
    long own = childWrites().stream().filter(write -> write.user().endsWith(":c")).count();
    assertThat(last.metrics())
        .contains(
            "dynamic_controller_informer_events_total{event_type=\"add\",gvr=\"kro.run/v1, Resource=divideds\"} %s.0"
                .formatted(own));

    leader.close();
    awaitShares(6, 3L, 3L);
    applyInstances("Divided", "two");
    awaitChildren("two");
    eventually().untilAsserted(() -> assertThat(childWrites()).hasSize(2 * INSTANCES));

    kubectl("delete", "rgd/divided", "--wait=false");
    eventually()
        .until(
            () ->
                kubectl("get", "rgd/divided", "-o", "json")
                    .contains(INSTANCES + " instances remain"));
    kubectl("delete", "divideds", "--all", "--wait=false");
    eventually().until(() -> kubectl("get", "rgd/divided", "--ignore-not-found").isEmpty());
    assertThat(children()).isEmpty();
  }

  @Test
  void nobodyWorksUnlessAReplicaWithTheSameShardsLeads() throws Exception {
    Running first = replica("a", 2);
    awaitShares(2, 2L);
    Running second = replica("b", 2);
    awaitShares(2, 1L, 1L);
    define("Excluded");

    kubectl(
        "patch",
        "lease/controller.kro.run",
        "-p",
        "{\"spec\": {\"holderIdentity\": \"x_of-3-shards-by-bucket\", \"leaseDurationSeconds\": 600}}");
    eventually().until(() -> isPaused(first) && isPaused(second));
    applyInstances("Excluded", "one");
    eventually().during(Duration.ofSeconds(2)).until(() -> children().isEmpty());

    kubectl("delete", "lease/controller.kro.run");
    awaitChildren("one");
  }

  @Test
  void aReplicaThatStopsHandsOverAtOnceButNotToKro() throws Exception {
    // Longer than the test waits, so that only a hand-over can explain it.
    String longLease = "--leader-election-lease-duration=10m";
    Running first = replica("a", 2, longLease);
    awaitShares(2, 2L);
    Running second = replica("b", 2, longLease);
    awaitShares(2, 1L, 1L);

    assertThat(first.terminate()).isZero();
    awaitShares(2, 2L);
    eventually().until(() -> second.metrics().contains(LEADING));
    assertThat(second.terminate()).isZero();

    assertThat(
            kubectl(
                "get",
                "lease/controller.kro.run",
                "-o",
                "jsonpath={.spec.holderIdentity} {.spec.leaseDurationSeconds}"))
        .isEqualTo("vacant_of-2-shards-by-bucket 600");
    assertThat(kubectl("get", "leases", "-o", "name")).doesNotContain("jackdaw-replica-");
  }

  @Test
  void aReplicaThatCanRenewButNotListGivesItsShardsUp() throws Exception {
    replica("a", 2);
    awaitShares(2, 2L);
    limitTo("get, list, watch, create, update, delete", "'*'");
    replica(LIMITED, 2);
    awaitShares(2, 1L, 1L);

    limitTo("get, watch, create, update, delete", "'*'");

    awaitShares(2, 2L);
  }

  @Test
  void aLeaderThatCannotCountOthersInstancesKeepsTheirDefinition() throws Exception {
    // The writes tell whose instance is whose, so no shard may move on a busy machine.
    String[] longLease = {
      "--leader-election-lease-duration=10m", "--leader-election-renew-deadline=5m"
    };
    limitTo("'*'", "'*'");
    replica(LIMITED, 2, longLease);
    awaitShares(2, 2L);
    replica("b", 2, longLease);
    awaitShares(2, 1L, 1L);
    define("Uncounted");
    applyInstances("Uncounted", "one");
    awaitChildren("one");
    eventually().untilAsserted(() -> assertThat(childWrites()).hasSize(INSTANCES));
    for (AuditRecord write : childWrites()) {
      if (write.user().endsWith(LIMITED)) {
        kubectl("delete", "uncounted/" + write.name());
      }
    }

    limitTo("'*'", "resourcegraphdefinitions, resourcegraphdefinitions/status");
    kubectl("delete", "rgd/uncounted", "--wait=false");
    eventually()
        .until(
            () ->
                sandbox.auditLog().stream()
                        .filter(
                            one ->
                                one.resource().equals("uncounteds")
                                    && one.verb().equals("list")
                                    && one.code() == 403)
                        .count()
                    > 1);

    assertThat(kubectl("get", "rgd/uncounted", "--ignore-not-found")).isNotEmpty();
    kubectl("delete", "uncounteds", "--all", "--timeout=2m");
    limitTo("'*'", "'*'");
    eventually().until(() -> kubectl("get", "rgd/uncounted", "--ignore-not-found").isEmpty());
  }

  @Test
  void aReplicaConvertsFromColdThoughItCanNeitherLeadNorHoldAShard() throws Exception {
    String[] flags = {
      "--leader-election-lease-duration=10m",
      "--leader-election-renew-deadline=5m",
      "--webhook-url=https://127.0.0.1:" + Ports.reserve(),
      "--webhook-ca-secret=" + namespace + "/ca"
    };
    Running leader = replica("a", 2, flags);
    apply(
        """
        apiVersion: kro.run/v1alpha1
        kind: ResourceGraphDefinition
        metadata: {name: renamed}
        spec:
          schema:
            apiVersion: v2
            kind: Renamed
            spec: {replicas: integer}
            previousVersions:
              - apiVersion: v1
                spec: {size: integer}
                conversion:
                  toHub: {spec: {replicas: "${schema.spec.size}"}}
                  fromHub: {spec: {size: "${schema.spec.replicas}"}}
          resources:
            - {id: map, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: renamed}}}
        """);
    try {
      kubectl("wait", "rgd/renamed", "--for=condition=Ready", "--timeout=120s");
      leader.close(); // Its Leases outlive it.

      Running standby = replica("b", 2, flags);

      eventually()
          .ignoreExceptions()
          .untilAsserted(
              () -> {
                apply(
                    "{apiVersion: kro.run/v1, kind: Renamed, metadata: {name: a}, spec: {size: 3}}");
                assertThat(kubectl("get", "renameds.v2.kro.run/a", "-o=jsonpath={.spec.replicas}"))
                    .isEqualTo("3");
              });
      assertThat(standby.output()).contains("Serving conversions").doesNotContain("Reconciling");
    } finally {
      started.forEach(Running::close);
      // No later test may find a kind whose webhook has gone.
      kubectl(
          "patch",
          "crd/renameds.kro.run",
          "--type=merge",
          """
          -p={"metadata": {"labels": null}, "spec": {"conversion": {"strategy": "None", "webhook": null}}}\
          """);
      kubectl("delete", "rgd/renamed", "--wait=false");
    }
  }

  @Test
  void besideALeadingKroReplicasWriteNothingAndThenTakeOver() throws Exception {
    String program = System.getenv("JACKDAW_KRO_BIN");
    assumeTrue(program != null, "JACKDAW_KRO_BIN does not name a kro controller");
    var kro = new Running(List.of(program), sandbox.folder(), flags("kro"));
    started.add(kro);
    eventually().until(() -> kro.metrics().contains(LEADING));
    replica("a", 2);
    replica("b", 2);
    awaitShares(2, 1L, 1L);
    define("Shared");
    applyInstances("Shared", "one");
    awaitChildren("one");
    assertThat(writersOf(childWrites())).containsOnly("kro");

    kro.close();
    applyInstances("Shared", "two");

    awaitChildren("two");
  }

  @AfterEach
  void stopReplicas() {
    started.forEach(Running::close);
    kubectl("delete", "leases", "--all");
  }

  @AfterAll
  static void stopCluster() {
    sandbox.close();
  }

  private Running replica(String account, int shards, String... more) throws IOException {
    var flags = new ArrayList<>(List.of(flags(account)));
    flags.add("--shards=" + shards);
    flags.addAll(List.of(more));
    started.add(Running.jackdaw(sandbox.folder(), flags.toArray(String[]::new)));
    return started.getLast();
  }

  private String[] flags(String account) {
    kubectl("create", "serviceaccount", account);
    String name = namespace + "-" + account;
    kubectl(
        "create",
        "clusterrolebinding",
        name,
        "--clusterrole=" + (account.equals(LIMITED) ? namespace : "cluster-admin"),
        "--serviceaccount=%s:%s".formatted(namespace, account));
    return new String[] {
      "--kubeconfig=" + sandbox.kubeconfigFor(namespace, account),
      "--leader-elect",
      "--leader-election-namespace=" + namespace,
      "--leader-election-lease-duration=15s",
      "--leader-election-renew-deadline=12s",
      "--leader-election-retry-period=500ms"
    };
  }

  private void limitTo(String verbsOnLeases, String kindsOfKro) {
    apply(
        """
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: %s}
        rules:
          - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [%s]}
          - {apiGroups: [kro.run], resources: [%s], verbs: ['*']}
          - {apiGroups: ['', internal.kro.run, apiextensions.k8s.io], resources: ['*'], verbs: ['*']}
        """
            .formatted(namespace, verbsOnLeases, kindsOfKro));
  }

  private static boolean isPaused(Running replica) throws IOException {
    return replica
        .output()
        .lines()
        .filter(line -> line.matches(".*\t(Pausing|Reconciling)\t.*"))
        .reduce("", (_, later) -> later)
        .contains("is known to hold");
  }

  private void awaitShares(int shards, Long... sizes) {
    eventually()
        .untilAsserted(
            () ->
                assertThat(
                        Json.parse(kubectl("get", "leases", "-o", "json"))
                            .path("items")
                            .valueStream()
                            .filter(
                                lease ->
                                    lease.at("/metadata/name").asString().endsWith("-of-" + shards))
                            .collect(
                                Collectors.groupingBy(
                                    lease -> lease.at("/spec/holderIdentity").asString(""),
                                    Collectors.counting())))
                    .doesNotContainKey("")
                    .satisfies(shares -> assertThat(shares.values()).containsExactly(sizes)));
  }

  private void define(String kind) {
    String name = kind.toLowerCase(Locale.ROOT);
    apply(
        """
        apiVersion: kro.run/v1alpha1
        kind: ResourceGraphDefinition
        metadata: {name: %s}
        spec:
          schema: {apiVersion: v1, kind: %s, spec: {value: string}}
          resources:
            - {id: note, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}"}, data: {value: "${schema.spec.value}"}}}
        """
            .formatted(name, kind));
    kubectl("wait", "rgd/" + name, "--for=condition=Ready", "--timeout=2m");
  }

  private void applyInstances(String kind, String value) {
    apply(
        IntStream.range(0, INSTANCES)
            .mapToObj(
                i ->
                    "---\n{apiVersion: kro.run/v1, kind: %s, metadata: {name: i%s}, spec: {value: %s}}\n"
                        .formatted(kind, i, value))
            .collect(Collectors.joining()));
  }

  private void awaitChildren(String value) {
    eventually().untilAsserted(() -> assertThat(children()).hasSize(INSTANCES).containsOnly(value));
  }

  private List<String> children() {
    return Json.parse(kubectl("get", "configmaps", "-l", "kro.run/owned", "-o", "json"))
        .findValuesAsString("value");
  }

  private List<AuditRecord> childWrites() {
    return writesTo(Set.of("configmaps"));
  }

  private List<AuditRecord> writesTo(Set<String> resources) {
    return sandbox.auditLog().stream()
        .filter(request -> request.isWrite() && resources.contains(request.resource()))
        .filter(request -> request.user().startsWith("system:serviceaccount:" + namespace))
        .toList();
  }

  private static List<String> writersOf(List<AuditRecord> writes) {
    return writes.stream().map(write -> write.user().replaceFirst(".*:", "")).toList();
  }

  private void apply(String manifests) {
    sandbox
        .kubectl()
        .runWithInput(manifests, "apply", "-n", namespace, "--server-side", "-f", "-")
        .orThrow();
  }

  private String kubectl(String... arguments) {
    var all = new ArrayList<>(List.of("-n", namespace));
    all.addAll(List.of(arguments));
    return sandbox.kubectl(all.toArray(String[]::new)).orThrow();
  }

  private static ConditionFactory eventually() {
    return Awaitility.await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(250))
        .atMost(Duration.ofSeconds(90));
  }
}
