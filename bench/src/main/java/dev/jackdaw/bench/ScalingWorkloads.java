package dev.jackdaw.bench;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.rest.ListOptions;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import tools.jackson.databind.node.ObjectNode;

/** The workloads that show how Jackdaw's time and memory grow. */
record ScalingWorkloads(Trial trial) {
  /** Each at two sizes. */
  void scale() throws IOException {
    int size = trial.size();
    for (int count : List.of(size, size * 10)) {
      grow("%,d × 10".formatted(count), SampleDefinition.FLAT, count);
    }
    for (int items : List.of(size / 10, size)) {
      grow("A collection of %,d".formatted(items), SampleDefinition.collection(items), 1);
    }
    for (int resources : List.of(8, 64)) {
      String title = "%,d graphs of %s resources".formatted(size / 20, resources);
      grow(title, SampleDefinition.flat("Wide", resources), size / 20);
    }
  }

  void clutter() throws IOException {
    int size = trial.size();
    notePeak("%,d × 10, alone".formatted(size), _ -> {});
    notePeak(
        "%,d × 10, among %,d CRDs and %,d ConfigMaps".formatted(size, size / 2, size * 50),
        this::addClutter);
  }

  private void addClutter(BenchCluster cluster) {
    int size = trial.size();
    cluster.createAll(SampleDefinition.CONFIG_MAP, size * 50, ScalingWorkloads::unrelatedConfigMap);
    try (var established =
        new WatchCounter(
            cluster.admin(),
            ListOptions.all(Crds.TYPE).labelled("unrelated"),
            crd -> crd.at("/status/acceptedNames/kind").asString("").startsWith("Thing"))) {
      cluster.createAll(Crds.TYPE, size / 2, ScalingWorkloads::unrelatedCrd);
      established.await(size / 2);
    }
  }

  private void notePeak(String title, Consumer<BenchCluster> setUp) throws IOException {
    try (BenchCluster cluster = trial.newCluster()) {
      setUp.accept(cluster);
      InstanceSet instances = InstanceSet.prepare(cluster, SampleDefinition.FLAT, trial.size());
      instances.create();
      trial.note(title + ": peak RSS MB", cluster.controller().peakMegabytes());
      instances.checkCreated();
    }
  }

  private void grow(String title, SampleDefinition sample, int size) throws IOException {
    try (BenchCluster cluster = trial.newCluster()) {
      warmUp(cluster);
      var instances = new InstanceSet(cluster, sample, size);

      noteCost(cluster, title, instances::create);
      instances.checkCreated();
    }
  }

  /** Excludes JVM startup, which would dominate a small case and make the large one look better. */
  private void warmUp(BenchCluster cluster) throws IOException {
    InstanceSet instances = InstanceSet.prepare(cluster, SampleDefinition.CHAIN, trial.size() / 20);
    instances.create();
    instances.delete();
  }

  private void noteCost(BenchCluster cluster, String title, DoubleSupplier timedWork) {
    double live = cluster.liveMegabytes();
    double cpu = cluster.controller().cpuSeconds();
    trial.note(title + ": seconds", timedWork.getAsDouble());
    trial.note(title + ": controller's CPU s", cluster.controller().cpuSeconds() - cpu);
    trial.note(title + ": peak RSS MB", cluster.controller().peakMegabytes());
    trial.note(title + ": live heap added MB", cluster.liveMegabytes() - live);
  }

  private static ObjectNode unrelatedConfigMap(int number) {
    return new ObjectRef(SampleDefinition.CONFIG_MAP, "kube-public", "unrelated-" + number)
        .named(Json.object().set("data", Json.object().put("value", "someone else's")));
  }

  /** With a schema of about 20 kB, as an operator's CRD may have. */
  private static ObjectNode unrelatedCrd(int number) {
    String group = "g%s.example.com".formatted(number / 10);
    ObjectNode crd =
        new ObjectRef(Crds.TYPE, "", "thing%ss.%s".formatted(number, group)).named(Json.object());
    crd.withObject("/metadata/labels").put("unrelated", "true");
    ObjectNode spec = crd.putObject("spec").put("group", group).put("scope", "Namespaced");
    spec.putObject("names")
        .put("kind", "Thing" + number)
        .put("plural", "thing%ss".formatted(number));
    ObjectNode schema =
        spec.putArray("versions")
            .addObject()
            .put("name", "v1")
            .put("served", true)
            .put("storage", true)
            .withObject("/schema/openAPIV3Schema")
            .put("type", "object");
    for (int i = 0; i < 80; i++) {
      schema
          .withObject("/properties/field" + i)
          .put("type", "string")
          .put("description", "Words. ".repeat(30));
    }
    return crd;
  }
}
