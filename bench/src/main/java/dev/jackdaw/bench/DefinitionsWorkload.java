package dev.jackdaw.bench;

import dev.jackdaw.bench.Titles.Title;
import dev.jackdaw.core.crd.StoredCrd;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.rest.ListOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Creates many definitions at once, and waits until all are ready. The floor only creates their
 * CRDs and waits until they are established, so it shows how the API server's own cost grows.
 */
record DefinitionsWorkload(Trial trial) {
  private static final SampleDefinition PATTERN = SampleDefinition.flat("Pattern", 10);

  void few() throws IOException {
    measure(trial.titles().fewDefinitions());
  }

  void many() throws IOException {
    measure(trial.titles().manyDefinitions());
  }

  private void measure(Title title) throws IOException {
    ResourceType type = isFloor() ? Crds.TYPE : KroKinds.DEFINITION;
    List<ObjectNode> warmUp = objects("warm", Math.max(1, trial.size() / 100));
    List<ObjectNode> measured = objects("app", title.count());
    try (BenchCluster cluster = trial.newCluster();
        var served = new WatchCounter(cluster.admin(), ListOptions.all(type), this::isServed)) {
      cluster.start();
      // A cold JVM would slow the small case, and so make the growth look smaller.
      cluster.createAll(type, warmUp.size(), warmUp::get);
      served.await(warmUp.size());
      cluster.settle();

      double controller = cluster.controller().cpuSeconds();
      double server = cluster.apiServer().cpuSeconds();
      cluster.begin("create");
      long start = System.nanoTime();
      cluster.createAll(type, measured.size(), measured::get);
      Duration left = trial.timeLimit().minusNanos(System.nanoTime() - start);
      int done = served.awaitAtMost(warmUp.size() + measured.size(), left) - warmUp.size();
      double seconds = (System.nanoTime() - start) / 1e9;

      String name = title.text();
      if (done == measured.size()) {
        trial.note(name + Titles.SECONDS, seconds);
      } else {
        trial.note(name + Titles.UNFINISHED, seconds);
        trial.note(name + ": served by then", done);
        name += ", unfinished";
      }
      trial.note(name + ": API server's CPU s", cluster.apiServer().cpuSeconds() - server);
      trial.note(name + ": API server's peak RSS MB", cluster.apiServer().peakMegabytes());
      if (!isFloor()) {
        trial.note(name + Titles.CONTROLLER_CPU, cluster.controller().cpuSeconds() - controller);
        trial.note(name + Titles.PEAK_RSS, cluster.controller().peakMegabytes());
        trial.note(
            name + ": requests a definition", cluster.requests().in("create") / measured.size());
      }
    }
  }

  private boolean isFloor() {
    return trial.contender().program() == Contender.Program.FLOOR;
  }

  private boolean isServed(JsonNode object) {
    if (!isFloor()) {
      return WatchCounter.isReady(object);
    }
    var crd = new StoredCrd((ObjectNode) object);
    return crd.isEstablished() && crd.kind().kind().endsWith("Kind");
  }

  private List<ObjectNode> objects(String prefix, int count) {
    String pattern = (isFloor() ? PATTERN.compile().crd() : PATTERN.definition()).toString();
    return IntStream.range(0, count)
        .mapToObj(i -> prefix + i)
        .map(
            name ->
                pattern
                    .replace(PATTERN.kind(), "K" + name + "Kind")
                    .replace(PATTERN.name(), "k" + name + "kind"))
        .map(text -> (ObjectNode) Json.parse(text))
        .toList();
  }
}
