package dev.jackdaw.bench;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import dev.jackdaw.sandbox.Gateway;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What one of three replicas holds in memory, and what it lists when it starts. */
record ShardsWorkload(Trial trial) {
  private static final int SHARDS = 12;
  private static final int REPLICAS = 3;
  private static final String[] SHARDED = {
    "--leader-elect", "--leader-election-namespace=default", "--shards=" + SHARDS
  };

  /** Longer than the retry period, within which a replica notices that its share has changed. */
  private static final Duration QUIET = Duration.ofSeconds(5);

  void measure() throws IOException {
    String title = new Titles(trial.size()).sharded().text();
    try (BenchCluster cluster = trial.newCluster()) {
      cluster.start(SHARDED);
      awaitEvenShards(cluster.admin(), 1); // The first replica leads.
      for (int i = 1; i < REPLICAS; i++) {
        cluster.start(SHARDED);
      }
      var instances = new InstanceSet(cluster, SampleDefinition.FLAT, trial.size());

      awaitEvenShards(cluster.admin(), REPLICAS);
      double live = cluster.liveMegabytes();
      instances.create();
      instances.checkCreated();
      trial.note(
          title + ": peak RSS MB of the largest",
          cluster.replicas().stream().mapToDouble(ProcessUsage::peakMegabytes).max().orElseThrow());
      trial.note(title + ": live heap added MB in the largest", cluster.liveMegabytes() - live);

      cluster.terminateLast();
      awaitEvenShards(cluster.admin(), REPLICAS - 1);
      try (var gateway = new Gateway(cluster.sandbox())) {
        cluster.startBehind(gateway, SHARDED);
        awaitEvenShards(cluster.admin(), REPLICAS);
        trial.note(title + Titles.LISTED_BY_ONE, megabytesListed(gateway));
        cluster.stop();
      }
      try (var gateway = new Gateway(cluster.sandbox())) {
        cluster.startBehind(gateway);
        trial.note(title + Titles.LISTED_UNSHARDED, megabytesListed(gateway));
        cluster.stop();
      }
    }
  }

  /** Of every kind but Leases, which are listed for as long as a replica runs. */
  private static double megabytesListed(Gateway gateway) {
    await(
        "the instances and children are not watched",
        () ->
            Stream.of(SampleDefinition.FLAT.type(), SampleDefinition.CONFIG_MAP)
                .map(type -> "/" + type.plural() + "?")
                .noneMatch(
                    path ->
                        gateway
                            .calls(call -> call.isWatch() && call.target().contains(path))
                            .isEmpty()));
    long before;
    long bytes = gateway.bytesAnswered(ShardsWorkload::isList);
    do {
      before = bytes;
      LockSupport.parkNanos(QUIET.toNanos());
      bytes = gateway.bytesAnswered(ShardsWorkload::isList);
    } while (bytes != before);
    return bytes / 1e6;
  }

  private static boolean isList(Gateway.Call call) {
    return call.target().contains("limit=") && !call.target().contains("/leases?");
  }

  private static void awaitEvenShards(ApiServer api, int replicas) {
    await(
        "the shards are not divided among %s replicas".formatted(replicas),
        () -> shardsHeld(api).equals(Collections.nCopies(replicas, (long) SHARDS / replicas)));
  }

  private static void await(String otherwise, BooleanSupplier condition) {
    Instant deadline = Instant.now().plus(Duration.ofMinutes(2));
    while (!condition.getAsBoolean()) {
      if (Instant.now().isAfter(deadline)) {
        throw new IllegalStateException(otherwise);
      }
      LockSupport.parkNanos(Duration.ofMillis(250).toNanos());
    }
  }

  private static List<Long> shardsHeld(ApiServer api) {
    var leases = new ResourceType(ApiKind.of("coordination.k8s.io/v1", "Lease"), "leases", true);
    return List.copyOf(
        api.list(ListOptions.all(leases).inNamespace("default")).items().stream()
            .filter(lease -> Metadata.of(lease).name().startsWith("jackdaw-shard-"))
            .map(lease -> Json.text(lease.at("/spec/holderIdentity")))
            .filter(holder -> !holder.isEmpty())
            .collect(Collectors.groupingBy(holder -> holder, Collectors.counting()))
            .values());
  }
}
