package dev.jackdaw.bench;

import dev.jackdaw.bench.Titles.Title;
import java.io.IOException;
import java.time.Duration;

/** The workloads that create instances, and measure the time, CPU, memory and requests it takes. */
record CreationWorkloads(Trial trial) {
  /** As to a managed control plane. */
  static final Duration ROUND_TRIP = Duration.ofMillis(20);

  void independent() throws IOException {
    createOnly(SampleDefinition.FLAT, trial.titles().independent());
  }

  void large() throws IOException {
    createOnly(SampleDefinition.FLAT, trial.titles().large());
  }

  void chain() throws IOException {
    createOnly(SampleDefinition.CHAIN, trial.titles().chained());
  }

  void realistic() throws IOException {
    createAndRestart(RealisticDefinition.TEMPLATED, trial.titles().realistic(), Duration.ZERO);
  }

  void distinct() throws IOException {
    createAndRestart(RealisticDefinition.DISTINCT, trial.titles().distinct(), Duration.ZERO);
  }

  void latency() throws IOException {
    createAndRestart(RealisticDefinition.TEMPLATED, trial.titles().distant(), ROUND_TRIP);
  }

  private void createOnly(SampleDefinition sample, Title title) throws IOException {
    try (BenchCluster cluster = trial.newCluster()) {
      InstanceSet instances = InstanceSet.prepare(cluster, sample, title.count());
      create(cluster, instances, title);
      trial.note(title.text() + Titles.PEAK_RSS, cluster.controller().peakMegabytes());
      instances.checkCreated();
    }
  }

  private void createAndRestart(RealisticDefinition definition, Title title, Duration roundTrip)
      throws IOException {
    try (BenchCluster cluster = trial.newCluster()) {
      cluster.moveAway(roundTrip);
      InstanceSet instances = InstanceSet.prepare(cluster, definition.sample, title.count());
      create(cluster, instances, title);
      instances.checkRealistic(definition);
      double before = cluster.controller().peakMegabytes();
      trial.note(title.text() + ": peak RSS MB before the restart", before);

      cluster.stop();
      cluster.begin("restart");
      cluster.start();
      instances.createOneElsewhere();
      cluster.settle();
      ProcessUsage after = cluster.controller();
      trial.note(title.text() + ": peak RSS MB after the restart", after.peakMegabytes());
      trial.note(title.text() + Titles.PEAK_RSS, Math.max(before, after.peakMegabytes()));
      trial.note(title.text() + ": controller's CPU s after the restart", after.cpuSeconds());
      trial.note(
          title.text() + ": writes to children and instances after the restart",
          cluster
              .requests()
              .in(
                  "restart",
                  one -> one.isWrite() && one.namespace().startsWith(InstanceSet.HOMES)));
      if (trial.contender().program() == Contender.Program.JACKDAW) {
        trial.note(title.text() + ": live heap MB after the restart", cluster.liveMegabytes());
      }
    }
  }

  /** The CPU and the requests include what the contender does after the last instance is ready. */
  void create(BenchCluster cluster, InstanceSet instances, Title title) throws IOException {
    String name = title.text();
    double controller = cluster.controller().cpuSeconds();
    double server = cluster.apiServer().cpuSeconds();
    cluster.begin("create");
    trial.note(name + Titles.SECONDS, instances.create());
    cluster.settle();
    trial.note(name + Titles.CONTROLLER_CPU, cluster.controller().cpuSeconds() - controller);
    trial.note(name + ": API server's CPU s", cluster.apiServer().cpuSeconds() - server);
    trial.note(name + ": API server's peak RSS MB", cluster.apiServer().peakMegabytes());

    Requests requests = cluster.requests();
    trial.note(name + ": requests an instance", requests.in("create") / instances.size());
    trial.note(name + ": answers of 429", requests.in("create", one -> one.code() == 429));
    trial.note(name + ": seconds queued for priority and fairness", cluster.secondsQueued());
    if (trial.contender().program() == Contender.Program.KRO) {
      trial.note(name + ": seconds in kro's rate limiter", cluster.secondsThrottled());
    }
  }
}
