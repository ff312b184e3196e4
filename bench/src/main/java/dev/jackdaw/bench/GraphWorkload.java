package dev.jackdaw.bench;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.rest.ListOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Compares what Graphs of ten ConfigMaps add to a controller with what as many instances add. Each
 * side has a fresh cluster and the same flags.
 */
record GraphWorkload(Trial trial) {
  private static final String GATE = "--feature-gates=GraphKind=true";
  private static final int OBJECTS = SampleDefinition.FLAT.children();
  private static final int WARM_UP = 10;
  private static final Set<String> CHECKS = Set.of("selfsubjectaccessreviews", "serviceaccounts");

  /** Longer than the controller keeps a Graph's compilation. */
  private static final Duration IDLE = Duration.ofSeconds(40);

  private static final String NODE =
      """
      - {id: c%1$s, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${input.name}-%1$s"}, data: {value: "${input.value}"}}}
      """;

  void measure() throws IOException {
    try (BenchCluster cluster = trial.newCluster()) {
      prepare(cluster);
      measure("Graphs", cluster, () -> createGraphs(cluster, trial.size()));
    }
    try (BenchCluster cluster = trial.newCluster()) {
      measure("instances", cluster, prepare(cluster)::create);
    }
  }

  /** Both sides start from a controller that has loaded the code and the schemas of both. */
  private InstanceSet prepare(BenchCluster cluster) throws IOException {
    cluster.start(GATE);
    var instances = new InstanceSet(cluster, SampleDefinition.FLAT, trial.size());
    createAccounts(cluster);
    var few = instances.first(WARM_UP);
    var _ = few.create();
    var _ = few.delete();
    createGraphs(cluster, WARM_UP);
    cluster.sandbox().kubectl("delete", KroKinds.GRAPH.resource(), "--all", "-A").orThrow();
    LockSupport.parkNanos(IDLE.toNanos());
    return instances;
  }

  private void measure(String what, BenchCluster cluster, Runnable create) {
    cluster.settle();
    double heap = cluster.liveMegabytes();
    double resident = cluster.controller().residentMegabytes();
    cluster.begin("create");
    create.run();
    cluster.settle();
    cluster.begin("idle");
    LockSupport.parkNanos(IDLE.toNanos());
    cluster.begin("check");
    ListOptions children = ListOptions.all(SampleDefinition.CONFIG_MAP).labelled("kro.run/node-id");
    int made = cluster.admin().list(children).items().size();
    if (made != trial.size() * OBJECTS) {
      throw new IllegalStateException("the %s have %s ConfigMaps".formatted(what, made));
    }
    String title = "%s %s: ".formatted(trial.size(), what);
    trial.note(title + "live heap added, MB", cluster.liveMegabytes() - heap);
    ProcessUsage usage = cluster.controller();
    trial.note(title + "RSS before, MB", resident);
    trial.note(title + "RSS added, MB", usage.residentMegabytes() - resident);
    trial.note(title + "peak RSS, MB", usage.peakMegabytes());
    Requests requests = cluster.requests();
    trial.note(title + "requests to create each", requests.in("create") / trial.size());
    trial.note(
        title + "checks of the account among them",
        requests.in("create", request -> CHECKS.contains(request.resource())) / trial.size());
    trial.note(title + "requests in 40 idle seconds", requests.in("idle"));
  }

  /** A Graph acts as a service account of its namespace. */
  private void createAccounts(BenchCluster cluster) {
    String accounts =
        IntStream.range(0, trial.size())
            .mapToObj(InstanceSet::home)
            .distinct()
            .map(
                "---\n{apiVersion: v1, kind: ServiceAccount, metadata: {name: writer, namespace: %s}}\n"
                    ::formatted)
            .collect(Collectors.joining());
    cluster.sandbox().kubectl().runWithInput(accounts, "create", "-f", "-").orThrow();
    String role = "--clusterrole=cluster-admin";
    String group = "--group=system:serviceaccounts";
    cluster.sandbox().kubectl("create", "clusterrolebinding", "writers", role, group).orThrow();
  }

  private static void createGraphs(BenchCluster cluster, int count) {
    try (var ready = WatchCounter.ready(cluster.admin(), KroKinds.GRAPH)) {
      cluster.createAll(KroKinds.GRAPH, count, GraphWorkload::graph);
      ready.await(count);
    }
  }

  /** No two have the same spec, so none shares a compilation. */
  private static ObjectNode graph(int number) {
    String nodes =
        "- {id: input, def: {name: i%s, value: %s}}\n".formatted(number, SampleDefinition.VALUE)
            + IntStream.range(0, OBJECTS).mapToObj(NODE::formatted).collect(Collectors.joining());
    ObjectNode graph =
        new ObjectRef(KroKinds.GRAPH, InstanceSet.home(number), "i" + number).named(Json.object());
    graph
        .putObject("spec")
        .put("serviceAccountName", "writer")
        .set("nodes", Yaml.parse(nodes).getFirst());
    return graph;
  }
}
