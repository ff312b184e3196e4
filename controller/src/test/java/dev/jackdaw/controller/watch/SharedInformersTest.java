package dev.jackdaw.controller.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.jackdaw.controller.telemetry.Metrics;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.cache.Informer;
import dev.jackdaw.kube.lease.ShardAssignment;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.Connection;
import dev.jackdaw.kube.rest.ListOptions;
import dev.jackdaw.sandbox.Gateway;
import dev.jackdaw.sandbox.Sandbox;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

@Tag("cluster")
class SharedInformersTest {
  private static final ResourceType CONFIG_MAPS =
      new ResourceType(ApiKind.of("v1", "ConfigMap"), "configmaps", true);

  private final Sandbox sandbox = Sandbox.shared();
  private final String namespace = sandbox.newNamespace("watches");
  private final ApiServer api = ApiServer.connect(Connection.to(sandbox.kubeconfig()));
  private final SharedInformers watches =
      new SharedInformers(
          api, ShardAssignment.WHOLE, Duration.ofMinutes(5), new Metrics().newMeters());
  private final InformerKey source =
      new InformerKey(
          ListOptions.all(CONFIG_MAPS).inNamespace(namespace).labelled("owner"),
          "owner",
          InformerKey.EVERY_MANAGER);
  private final AtomicInteger wakes = new AtomicInteger();
  private final WatchTracker tracker = watches.newTracker(wakes::incrementAndGet);

  @AfterEach
  void close() {
    watches.close();
    api.close();
  }

  @Test
  void anOwnerThatWasCreatedAgainHearsOfItsNewChildren() {
    Informer cache = tracker.read(source, "first-uid");
    await().until(() -> wakes.get() == 1); // For the first list.
    tracker.endReconcile();
    assertThat(tracker.read(source, "second-uid")).isSameAs(cache);
    tracker.endReconcile();

    createChildOf("first-uid");
    createChildOf("second-uid");
    await().until(() -> cache.size() == 2 && wakes.get() > 1);
    assertThat(wakes).hasValue(2);
    sandbox.kubectl("-n", namespace, "delete", "configmap", "second-uid").orThrow();
    await().until(() -> wakes.get() == 3);

    tracker.unsubscribeAll();
    assertThat(watches.kinds()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"true, 1", "false, 2"})
  void anEventThatOvertakesItsResponseWakesUnlessTheWriteWasTheReconcilesOwn(
      boolean isOwn, int expected) {
    Informer cache = tracker.read(source, "uid");
    await().until(() -> wakes.get() == 1); // For the first list.
    ObjectNode child = Json.object().put("apiVersion", "v1").put("kind", "ConfigMap");
    child
        .putObject("metadata")
        .put("namespace", namespace)
        .put("name", "own")
        .putObject("labels")
        .put("owner", "uid");

    tracker
        .echoes()
        .during(
            () -> {
              ObjectNode response = api.create(CONFIG_MAPS, child);
              createChildOf("later"); // Once the cache has this, it has reported the first.
              await().until(() -> cache.size() == 2);
              (isOwn ? cache : cache.unannounced()).wrote(response);
              return response;
            });

    assertThat(wakes).hasValue(expected);
  }

  @Test
  void aNamespaceGetsNoMoreNarrowWatchesThanItsQuota() {
    var quota = new WatchQuota(1);
    WatchTracker first = watches.newTracker(() -> {}, quota.of("a"));
    WatchTracker second = watches.newTracker(() -> {}, quota.of("a"));
    first.read(named("one"), "");
    second.read(named("one"), "");
    second.read(source, "uid");
    watches.newTracker(() -> {}, quota.of("b")).read(named("other"), "");

    first.unsubscribeAll();
    assertThatThrownBy(() -> first.read(named("two"), "")).hasMessageContaining("limit of 1 ");
    assertThat(watches.subscribers()).doesNotContainKey(named("two"));

    second.unsubscribeAll();
    first.read(named("two"), "");
    assertThat(watches.subscribers()).containsKey(named("two"));
  }

  @Test
  void aReconcileThatOutlivesTheControllerOpensNoWatch() {
    watches.close();

    assertThatThrownBy(() -> tracker.read(source, "uid")).isInstanceOf(ApiException.class);
    assertThat(watches.kinds()).isEmpty();
    assertThat(tracker.holds(source)).isFalse();
  }

  @Test
  void aFirstListThatHangsIsGivenUpAsAnOutage() {
    try (var gateway = new Gateway(sandbox);
        var slow = ApiServer.connect(Connection.to(gateway.kubeconfig(sandbox.kubeconfig())));
        var impatient =
            new SharedInformers(
                slow, ShardAssignment.WHOLE, Duration.ofMillis(1), new Metrics().newMeters())) {
      gateway.decide(_ -> new Gateway.Action.Stall());

      assertThatThrownBy(() -> impatient.newTracker(() -> {}).read(source, "uid"))
          .hasMessageContainingAll("configmaps", "--watch-sync-timeout")
          .matches(failure -> ((ApiException) failure).isOutage());
    }
  }

  private InformerKey named(String name) {
    return new InformerKey(
        ListOptions.all(CONFIG_MAPS).inNamespace(namespace).named(name),
        "",
        InformerKey.EVERY_MANAGER);
  }

  private void createChildOf(String owner) {
    String child =
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, labels: {owner: %s}}}"
            .formatted(owner, owner);
    sandbox.kubectl().runWithInput("---\n" + child, "-n", namespace, "create", "-f", "-").orThrow();
  }
}
