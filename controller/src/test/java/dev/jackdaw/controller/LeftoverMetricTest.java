package dev.jackdaw.controller;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.controller.config.Settings;
import dev.jackdaw.controller.telemetry.Endpoint;
import dev.jackdaw.controller.telemetry.Metrics;
import dev.jackdaw.core.child.ApplySet;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.lease.ShardAssignment;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.Connection;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.node.ObjectNode;

/** Objects that no instance looks after are counted by whoever leads, and are left alone. */
@Tag("cluster")
class LeftoverMetricTest {
  private static final String SPEC =
      """
      schema: {spec: {secret: "boolean | default=true"}}
      resources:
        - id: config
          template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}"}}
        - id: secret
          includeWhen: ["${schema.spec.secret}"]
          template: {apiVersion: v1, kind: Secret, metadata: {name: "${schema.metadata.name}"}}
      """;

  @RegisterExtension final TestBed bed = new TestBed();

  @Test
  void aNewLeaderCountsTheChildrenOfAnInstanceThatHasGoneUntilItReturns() {
    bed.define(SPEC);
    bed.awaitReady(bed.instance("gone", "{}"));
    String uid = bed.metadata(bed.configMap("gone")).uid();
    awaitLeftovers(0);

    bed.stop();
    vanish("gone");
    bed.restart();
    awaitLeftovers(2);

    bed.awaitReady(bed.instance("gone", "{}"));
    awaitLeftovers(0);
    assertThat(bed.metadata(bed.configMap("gone")).uid()).isEqualTo(uid);
  }

  @Test
  void aLateCreateOfAKindThatLeftTheInventoryIsCounted() {
    bed.define(SPEC);
    bed.awaitReady(bed.instance("demo", "{}"));
    ObjectRef secret = bed.ref(TestBed.SECRET, "demo");
    ObjectNode marks = marksOn(secret);
    ObjectRef demo = bed.instance("demo", "{secret: false}");
    bed.await(
        demo, "metadata: {annotations: {applyset.kubernetes.io/contains-group-kinds: ConfigMap}}");

    bed.restart();
    bed.putAs("kro.run/applyset", secret, marks);
    awaitLeftovers(1);
    assertThat(bed.exists(secret)).isTrue();
  }

  @Test
  void anUnwantedChildThatWasRestoredWithoutManagedFieldsIsCounted() {
    bed.define(SPEC);
    bed.awaitReady(bed.instance("demo", "{}"));
    awaitLeftovers(0);
    ObjectRef heldAtBackup = bed.ref(TestBed.SECRET, "old-name");

    bed.put(heldAtBackup, marksOn(bed.ref(TestBed.SECRET, "demo")));

    awaitLeftovers(1);
  }

  @Test
  void aRestoredChildIsCountedButNotWhatCopiesItsLabels() {
    bed.define(SPEC);
    ObjectRef demo = bed.instance("demo", "{secret: false}");
    bed.awaitReady(demo);
    ObjectNode marks = marksOn(bed.configMap("demo"));
    bed.delete(demo);
    bed.awaitGone(demo);

    ObjectNode labelsOnly = marks.deepCopy();
    labelsOnly.withObjectProperty("metadata").remove("annotations");
    bed.put(bed.configMap("labels-only"), labelsOnly);
    ObjectNode owned = marks.deepCopy();
    owned
        .withObjectProperty("metadata")
        .putArray("ownerReferences")
        .addObject()
        .put("apiVersion", "v1")
        .put("kind", "ConfigMap")
        .put("name", "labels-only")
        .put("uid", bed.metadata(bed.configMap("labels-only")).uid());
    bed.put(bed.configMap("owned"), owned);
    bed.put(bed.configMap("demo"), marks);

    // A new list has all three, where the watch might still be on its way.
    bed.restart();
    awaitLeftovers(1);
  }

  @Test
  void aHeldObjectIsCountedAsHeldAndNotAsALeftover() throws IOException {
    bed.define(SPEC);
    bed.awaitReady(bed.instance("demo", "{}"));

    bed.define(SPEC.substring(0, SPEC.indexOf("  - id: secret")));
    TestBed.eventually(() -> assertThat(count(bed.metrics, "prune")).isEqualTo(1));
    assertThat(leftovers(bed.metrics)).isZero();

    bed.define(SPEC);
    TestBed.eventually(() -> assertThat(count(bed.metrics, "prune")).isZero());
  }

  @Test
  void eachLeftoverIsCountedByOneShard() {
    bed.define(SPEC);
    var leader = new ShardAssignment(2, Set.of(0), true);
    // The names alternate between the shards, so that each shard has leftovers.
    List<String> names =
        IntStream.range(0, 12)
            .mapToObj(
                n ->
                    IntStream.range(0, 100)
                        .mapToObj(attempt -> "demo-%s-%s".formatted(n, attempt))
                        .filter(
                            name ->
                                leader.covers(ApplySet.idOf(bed.ref(bed.kind, name)))
                                    == (n % 2 == 0))
                        .findFirst()
                        .orElseThrow())
            .toList();
    names.forEach(name -> bed.instance(name, "{secret: false}"));
    names.forEach(name -> bed.awaitReady(bed.ref(bed.kind, name)));
    bed.stop();
    names.subList(0, 9).forEach(this::vanish);

    var first = new Metrics();
    var second = new Metrics();
    try (ApiServer api =
            ApiServer.connect(
                Connection.to(TestBed.SANDBOX.kubeconfigFor("default", "controller")));
        var _ = Controller.start(api, Settings.defaults(), first, leader);
        var _ =
            Controller.start(
                api, Settings.defaults(), second, new ShardAssignment(2, Set.of(1), false))) {
      TestBed.eventually(
          () -> {
            List<Double> counts = List.of(leftovers(first), leftovers(second));
            assertThat(counts).allMatch(count -> count > 0);
            assertThat(counts.getFirst() + counts.getLast()).isEqualTo(9);
          });
    }
  }

  @Test
  void aKindThatMayNotBeWatchedIsAskedForOnceAndHidesNoOther() {
    bed.define(
        SPEC
            + """
              - id: quota
                includeWhen: ["${false}"]
                template: {apiVersion: v1, kind: LimitRange, metadata: {name: never}}
            """);
    bed.awaitReady(bed.instance("gone", "{}"));
    bed.stop();
    vanish("gone");
    TestBed.eventually(() -> assertThat(listsOfLimitRanges()).isEqualTo(1));
    bed.restart();

    awaitLeftovers(2);
    Awaitility.await()
        .during(Duration.ofSeconds(3))
        .atMost(Duration.ofSeconds(90))
        .until(() -> leftovers(bed.metrics) == 2 && listsOfLimitRanges() == 2);
  }

  private static long listsOfLimitRanges() {
    return TestBed.SANDBOX.auditLog().stream()
        .filter(record -> record.user().equals(TestBed.ACCOUNT))
        .filter(record -> record.resource().equals("limitranges"))
        .count();
  }

  private void vanish(String name) {
    bed.unhold(bed.ref(bed.kind, name));
    bed.delete(bed.ref(bed.kind, name));
  }

  private ObjectNode marksOn(ObjectRef child) {
    ObjectNode metadata = (ObjectNode) bed.metadata(child).json();
    return Json.object().set("metadata", metadata.retain("labels", "annotations"));
  }

  private void awaitLeftovers(int count) {
    TestBed.eventually(() -> assertThat(leftovers(bed.metrics)).isEqualTo(count));
  }

  private double leftovers(Metrics metrics) throws IOException {
    return count(metrics, "leftover");
  }

  /** Not a number until the kind is served. */
  private double count(Metrics metrics, String reason) throws IOException {
    String series =
        "jackdaw_held_deletions{definition=\"%s\",reason=\"%s\"} "
            .formatted(bed.definition.name(), reason);
    try (Endpoint endpoint =
            metrics.serve(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        InputStream page =
            URI.create("http://127.0.0.1:" + endpoint.port() + "/metrics").toURL().openStream()) {
      return new String(page.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> line.startsWith(series))
          .mapToDouble(line -> Double.parseDouble(line.substring(series.length())))
          .findFirst()
          .orElse(Double.NaN);
    }
  }
}
