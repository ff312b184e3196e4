package dev.jackdaw.controller.lifecycle;

import dev.jackdaw.controller.config.Settings;
import dev.jackdaw.controller.config.WebhookSettings;
import dev.jackdaw.kube.lease.LeaseTiming;
import dev.jackdaw.kube.rest.Connection;
import java.net.InetSocketAddress;
import java.util.Optional;

/** The settings of a controller process. An empty address or election switches that part off. */
public record ProcessOptions(
    Connection connection,
    Optional<InetSocketAddress> metricsAddress,
    Optional<InetSocketAddress> probeAddress,
    WebhookSettings webhook,
    Optional<LeaderElection> election,
    Settings settings) {

  public ProcessOptions withConnection(Connection other) {
    return new ProcessOptions(other, metricsAddress, probeAddress, webhook, election, settings);
  }

  /** With no namespace, the Lease is in the pod's own. With one shard, the leader does it all. */
  public record LeaderElection(Optional<String> namespace, LeaseTiming timing, int shards) {}
}
