package dev.jackdaw.bench;

import dev.jackdaw.controller.apply.Concurrently;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.rest.ApiServer;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** The workloads that compare the contenders. */
record ComparisonWorkloads(Trial trial) {

  void lifecycle() throws IOException {
    try (BenchCluster cluster = trial.newCluster()) {
      InstanceSet instances = InstanceSet.prepare(cluster, SampleDefinition.FLAT, trial.size());
      new CreationWorkloads(trial).create(cluster, instances, trial.titles().independent());
      // With kro's single default worker, the rest takes many minutes and no target needs it.
      if (trial.contender().equals(Contender.KRO_DEFAULT)) {
        instances.checkCreated();
        return;
      }
      cluster.begin("idle");
      LockSupport.parkNanos(IdleWorkloads.PERIOD.toNanos());

      int edits = instances.size() / 10;
      cluster.begin("edit");
      instances.edit(edits);
      cluster.settle();

      cluster.begin("drift");
      Drift drift = Drift.measure(cluster.admin(), instances.size() * 3 / 10);
      trial.note("Drift repair: median ms", drift.medianMillis());
      trial.note("Drift repair: p99 ms", drift.p99Millis());
      cluster.settle();
      instances.check(instances.size() * 10, edits);
      trial.note("Peak RSS of the controller: MB", cluster.controller().peakMegabytes());

      cluster.begin("delete");
      trial.note("Delete everything: seconds", instances.delete());
      instances.check(0, 0);
      cluster.settle();

      Requests requests = cluster.requests();
      trial.note("Nothing changed for 7 s: requests", requests.in("idle"));
      trial.note("Edit of one child: requests", requests.in("edit") / edits);
      trial.note(
          "Edit of one child: writes to children",
          requests.in("edit", one -> one.isWrite() && one.resource().equals("configmaps")) / edits);
      trial.note(
          "Edit of one child: writes of status",
          requests.in("edit", one -> one.isWrite() && one.subresource().equals("status")) / edits);
      trial.note(
          "Delete everything: requests an instance", requests.in("delete") / instances.size());
    }
  }

  void newcomer() throws IOException {
    try (BenchCluster cluster = trial.newCluster()) {
      InstanceSet instances = InstanceSet.prepare(cluster, SampleDefinition.FLAT, trial.size());
      instances.submitIn("default");
      trial.note(
          "One instance, just after %,d in another namespace: seconds".formatted(instances.size()),
          instances.createOneElsewhere());
    }
  }

  /** The three timings used to tune kro's flags, at a size small enough to try many settings. */
  void tuning() throws IOException {
    try (BenchCluster cluster = trial.newCluster()) {
      InstanceSet flat = InstanceSet.prepare(cluster, SampleDefinition.FLAT, trial.size() / 5);
      trial.note("Create %,d × 10: seconds".formatted(flat.size()), flat.create());
      cluster.settle();
      trial.note("Delete them: seconds", flat.delete());
      var chain = new InstanceSet(cluster, SampleDefinition.CHAIN, trial.size() / 10);

      cluster.settle();
      trial.note("Chain %,d × 10: seconds".formatted(chain.size()), chain.create());
    }
  }

  /** The CPU that one apply costs a busy API server, to compare with that of planning. */
  void applyCost() {
    try (BenchCluster cluster = trial.newCluster()) {
      apply(cluster, "warm-up", trial.size());
      double before = cluster.apiServer().cpuSeconds();
      int count = trial.size() * 3;
      apply(cluster, "measured", count);
      double used = cluster.apiServer().cpuSeconds() - before;
      trial.note("One apply: API server's CPU ms", used * 1000 / count);
    }
  }

  private static void apply(BenchCluster cluster, String prefix, int count) {
    List<ObjectRef> children =
        IntStream.range(0, count)
            .mapToObj(i -> new ObjectRef(SampleDefinition.CONFIG_MAP, "default", prefix + i))
            .toList();
    ApiServer api = cluster.admin();
    var _ =
        Concurrently.map(
            children,
            ref -> api.apply(ref, Floor.manifest(ref, prefix, SampleDefinition.VALUE), "bench"));
  }
}
