package dev.jackdaw.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.sandbox.AuditRecord;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class BenchTest {
  private static final Titles TITLES = new Titles(1000);

  @Test
  void aCellHasTheMedianAndTheRange() {
    var results = new Results();
    List.of(30.04, 10.0, 1234.0).forEach(value -> results.add("Create: seconds", "jackdaw", value));
    List.of(1.0, 2.0).forEach(value -> results.add("Create: seconds", "floor", value));
    results.add("Restart: writes", "jackdaw", 0);

    assertThat(results.table())
        .isEqualTo(
            """
            | Measure | jackdaw | floor | Rounds |
            | --- | --- | --- | --- |
            | Create: seconds | 30 (10–1230) | 1.5 (1–2) | 2 |
            | Restart: writes | 0 |  | 1 |
            """);
  }

  @Test
  void savedMeasurementsCombineWithLaterOnes() {
    var first = new Results();
    first.add("Create: seconds", "jackdaw", 0.00001);
    first.add("Create: seconds", "jackdaw", 2);
    Results second = Results.parse(first.raw());
    second.add("Create: seconds", "jackdaw", 7);

    assertThat(second.of("Create: seconds", Contender.JACKDAW))
        .contains(new Results.Spread(2, 0.00001, 7, 3));
    assertThatThrownBy(() -> Results.parse("Create: seconds\tjackdaw\tfast"))
        .hasMessageContaining("jackdaw\tfast");
  }

  @Test
  void aTargetIsJudgedByTheRatioOfTheMedians() {
    Results results =
        Results.parse(
            """
            Create 1,000 × 10, independent: seconds\tjackdaw\t20
            Create 1,000 × 10, independent: seconds\tjackdaw\t25
            Create 1,000 × 10, independent: seconds\tjackdaw\t60
            Create 1,000 × 10, independent: seconds\tkro-tuned\t70
            Create 1,000 × 10, independent: seconds\tfloor\t20
            Create 200 × 10, chained: seconds\tjackdaw\t6
            Create 10,000 × 10, independent: peak RSS MB\tjackdaw\t300
            """);

    assertThat(new Targets(results, TITLES).table().lines())
        .contains(
            "| Create 1,000 × 10, independent: speed | 25 (20–60) s | tuned kro: 70 s | 2.8× | at least 2.5× | yes |",
            "| Create 1,000 × 10, independent: speed | 25 (20–60) s | tuned kro: 70 s | 2.8× | at least 3× | **no** |",
            "| Create 1,000 × 10, independent: time | 25 (20–60) s | floor: 20 s | 1.25× | at most 1.2× | **no** |",
            "| Create 200 × 10, chained: speed | 6 s | tuned kro: not measured |  | at least 8× | not measured |",
            "| Create 10,000 × 10, independent: peak RSS | 300 MB |  |  | at most 300 MB | yes |");
  }

  @Test
  void anUnfinishedRunDecidesOnlyWhatItsTimeLimitProves() {
    String known =
        """
        Serve 200 definitions: seconds\tjackdaw\t10
        Serve 2,000 definitions: did not finish in s\tkro-tuned\t300
        Serve 2,000 definitions: %s
        """;

    assertThat(targets(known.formatted("seconds\tjackdaw\t100")))
        .contains("| 10× | at most 10× | yes |")
        .contains("| tuned kro: did not finish in 300 s | over 3× | at least 1× | yes |");
    assertThat(targets(known.formatted("seconds\tjackdaw\t400")))
        .contains("| over 0.75× | at least 1× | unknown |");
    assertThat(targets(known.formatted("did not finish in s\tjackdaw\t300")))
        .contains("| over 30× | at most 10× | **no** |", "| unknown | at least 1× | unknown |");
  }

  @Test
  void anUnfinishedRoundCountsAsOneSlowRoundInTheMedian() {
    String known =
        """
        Serve 2,000 definitions: seconds\tjackdaw\t500
        Serve 2,000 definitions: seconds\tkro-tuned\t300
        Serve 2,000 definitions: did not finish in s\tkro-tuned\t600
        Serve 2,000 definitions: %s\tkro-tuned\t%s
        """;

    assertThat(targets(known.formatted("seconds", 400)))
        .contains("| tuned kro: 400 (300–600) s, 1 unfinished | 0.8× | at least 1× | **no** |");
    assertThat(targets(known.formatted("did not finish in s", 600)))
        .contains("| over 1.2× | at least 1× | yes |");
    // A round with a lower time limit could have been the middle one.
    assertThat(targets(known.formatted("did not finish in s", 100)))
        .contains("| over 0.6× | at least 1× | unknown |");
  }

  @Test
  void theChartDrawsTheMeasuredWorkloadsToOneScale() {
    Results results =
        Results.parse(
            """
            Create 200 × 10, chained: seconds\tjackdaw\t5
            Create 500 realistic instances: seconds\tkro-tuned\t50
            """);

    assertThat(new Chart(results, TITLES).svg())
        .containsPattern("class='jackdaw'.* width='27.0'")
        .containsPattern("class='kro-tuned'.* width='270.0'")
        .contains(">5 s<", ">50 s<")
        .doesNotContain("independent");
  }

  @Test
  void theFloorsRealisticChildrenAreThoseOfTheDefinition() {
    RealisticDefinition.ALL.forEach(BenchTest::checkChildren);
  }

  @Test
  void eachDistinctInstanceHasItsOwnFile() {
    RealisticDefinition distinct = RealisticDefinition.DISTINCT;
    RealisticDefinition.Child config = distinct.waves.getFirst().get(2);

    assertThat(config.manifest(instance(distinct, "i1")).at("/data/file.conf"))
        .isEqualTo(instance(distinct, "i1").at("/spec/value"))
        .isNotEqualTo(instance(distinct, "i2").at("/spec/value"));
  }

  private static ObjectNode instance(RealisticDefinition definition, String name) {
    return definition.sample.instance(
        new ObjectRef(definition.sample.type(), "home", name), "home");
  }

  private static void checkChildren(RealisticDefinition definition) {
    List<Integer> waves =
        definition.sample.compile().graph().nodes().stream().map(Node::wave).toList();
    List<String> manifests =
        definition.waves.stream()
            .flatMap(List::stream)
            .map(child -> child.manifest(instance(definition, "shop")).toString())
            .toList();

    assertThat(waves).containsExactly(1, 1, 1, 1, 2, 3);
    assertThat(definition.waves).map(List::size).containsExactly(4, 1, 1);
    assertThat(manifests).allMatch(json -> json.contains("shop") && !json.contains("${"));
    assertThat(manifests.get(2).length()).isBetween(50_000, 52_000);
  }

  @Test
  void theRelayDelaysBytesBothWaysAndDeliversThemInOrder() throws IOException {
    byte[] sent = new byte[1 << 20];
    new Random(1).nextBytes(sent);
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (var server = new ServerSocket(0, 1, loopback);
        var relay = new DelayRelay(server.getLocalPort(), Duration.ofMillis(100));
        var client = new Socket(loopback, relay.port())) {
      long start = System.nanoTime();
      client.getOutputStream().write(sent);
      try (Socket accepted = server.accept()) {
        accepted.getOutputStream().write(accepted.getInputStream().readNBytes(sent.length));
      }

      assertThat(client.getInputStream().readAllBytes()).isEqualTo(sent);
      assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(95));
    }
  }

  @Test
  void aPhaseCountsOnlyTheContendersRequestsAndNoWatchOrLease() {
    Requests requests =
        Requests.byPhase(
            List.of(
                request("us", "patch", "configmaps", "before"),
                request("admin", "get", "namespaces", "phase-one"),
                request("us", "patch", "configmaps", "a"),
                request("us", "list", "configmaps", ""),
                request("us", "watch", "configmaps", ""),
                request("us", "update", "leases", "lead"),
                request("admin", "create", "configmaps", "b"),
                request("admin", "get", "namespaces", "phase-two")),
            "us");

    assertThat(requests.in("one")).isEqualTo(2);
    assertThat(requests.in("one", AuditRecord::isWrite)).isEqualTo(1);
    assertThat(requests.in("two")).isZero();
  }

  @Test
  void theBlueprintsHaveTheShapesThatTheyAreNamedFor() {
    assertThat(SampleDefinition.FLAT.compile().graph().nodes())
        .hasSize(10)
        .allMatch(node -> node.wave() == 1);
    assertThat(SampleDefinition.CHAIN.compile().graph().nodes().getLast().wave()).isEqualTo(10);
    for (SampleDefinition sample :
        List.of(
            SampleDefinition.WAITING,
            SampleDefinition.collection(5),
            SampleDefinition.flat("App7Kind", 64))) {
      assertThat(sample.compile().graph().instanceType()).isEqualTo(sample.type());
    }
  }

  private static String targets(String raw) {
    return new Targets(Results.parse(raw), TITLES).table();
  }

  private static AuditRecord request(String user, String verb, String resource, String name) {
    return new AuditRecord(verb, resource, "", "", name, user, "", 200);
  }
}
