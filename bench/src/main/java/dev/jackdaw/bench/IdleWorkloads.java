package dev.jackdaw.bench;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.rest.ListOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import tools.jackson.databind.node.ObjectNode;

/** The workloads in which there is nothing to do. Each also checks that the contender was alive. */
record IdleWorkloads(Trial trial) {
  /** Two of kro's default requeue intervals. */
  static final Duration PERIOD = Duration.ofSeconds(7);

  private static final ResourceType SERVICE =
      new ResourceType(ApiKind.of("v1", "Service"), "services", true);
  private static final String IRRELEVANT =
      """
      {"conditions": [{"type": "Seen", "status": "True", "reason": "Seen", "message": "",
        "lastTransitionTime": "2026-01-01T00:00:00Z"}]}""";
  private static final String READY =
      """
      {"loadBalancer": {"ingress": [{"hostname": "example.com"}]}}""";

  void waiting() throws IOException {
    ListOptions instances = ListOptions.all(SampleDefinition.WAITING.type());
    try (BenchCluster cluster = trial.newCluster()) {
      InstanceSet instanceSet =
          InstanceSet.prepare(cluster, SampleDefinition.WAITING, trial.size() / 20);
      try (var reported = new WatchCounter(cluster.admin(), instances, one -> one.has("status"))) {
        instanceSet.submit();
        reported.await(instanceSet.size());
      }
      LockSupport.parkNanos(Duration.ofSeconds(1).toNanos()); // The audit log lags a little.
      cluster.begin("waiting");
      LockSupport.parkNanos(PERIOD.toNanos());
      cluster.begin("status");
      setStatuses(cluster, IRRELEVANT);
      LockSupport.parkNanos(PERIOD.toNanos());
      cluster.begin("ready");
      try (var ready = WatchCounter.ready(cluster.admin(), instances.type())) {
        setStatuses(cluster, READY);
        ready.await(instanceSet.size());
      }
      Requests requests = cluster.requests();
      trial.note(
          "Waiting for readiness for 7 s: requests an instance",
          requests.in("waiting") / instanceSet.size());
      trial.note(
          "The same, with a child's status updated: requests an instance",
          requests.in("status") / instanceSet.size());
    }
  }

  void restart() throws IOException {
    try (BenchCluster cluster = trial.newCluster()) {
      InstanceSet instanceSet = InstanceSet.prepare(cluster, SampleDefinition.FLAT, trial.size());
      instanceSet.create();
      cluster.settle();
      cluster.stop();
      cluster.begin("restart");
      cluster.start();
      trial.note(
          "Restart: seconds until a new instance is ready", instanceSet.createOneElsewhere());
      cluster.settle();
      trial.note("Restart: controller's CPU s", cluster.controller().cpuSeconds());
      trial.note("Restart: peak RSS MB", cluster.controller().peakMegabytes());
      Requests requests = cluster.requests();
      trial.note(
          "Restart: writes to children and instances",
          requests.in(
              "restart", one -> one.isWrite() && one.namespace().startsWith(InstanceSet.HOMES)));
    }
  }

  private static void setStatuses(BenchCluster cluster, String status) {
    List<ObjectNode> services =
        cluster.admin().list(ListOptions.all(SERVICE).labelled("kro.run/owned")).items();
    for (ObjectNode service : services) {
      service.set("status", Json.parse(status));
      cluster.admin().updateStatus(ObjectRef.of(SERVICE, service), service);
    }
  }
}
