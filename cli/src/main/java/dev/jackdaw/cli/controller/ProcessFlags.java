package dev.jackdaw.cli.controller;

import dev.jackdaw.cli.support.CannotProceed;
import dev.jackdaw.cli.support.GoFlags;
import dev.jackdaw.controller.config.Settings;
import dev.jackdaw.controller.config.WebhookSettings;
import dev.jackdaw.controller.lifecycle.ProcessOptions;
import dev.jackdaw.kube.lease.LeaseTiming;
import dev.jackdaw.kube.rest.Connection;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The flags for the cluster, the listeners and the election. */
final class ProcessFlags {
  /** Every replica lists their Leases at each attempt. */
  private static final int MOST_SHARDS = 256;

  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description =
          "Reads this kubeconfig file. By default the controller tries KUBECONFIG, then ~/.kube/config, and then the pod's service account.")
  String kubeconfig = "";

  @Option(
      names = "--context",
      paramLabel = "NAME",
      description = "Uses this kubeconfig context. The default is the current context.")
  String context = "";

  @Option(
      names = "--max-requests-in-flight",
      paramLabel = "N",
      description =
          "Limits how many requests are sent to the API server at once, not counting watches. The default is ${DEFAULT-VALUE}.")
  int maxInFlight = Connection.DEFAULT_MAX_IN_FLIGHT;

  @Option(
      names = "--metrics-bind-address",
      paramLabel = "ADDRESS",
      description =
          "Serves /metrics at this address. Use 0 to turn it off. The default is ${DEFAULT-VALUE}.")
  String metricsAddress = ":8078";

  @Option(
      names = "--health-probe-bind-address",
      paramLabel = "ADDRESS",
      description =
          "Serves /healthz and /readyz at this address. Use 0 to turn them off. The default is ${DEFAULT-VALUE}.")
  String probeAddress = ":8079";

  @Option(
      names = "--leader-elect",
      arity = "0..1",
      paramLabel = "BOOL",
      description =
          "Turns on leader election, so that a replica reconciles only while it holds the Lease controller.kro.run.")
  boolean leaderElect;

  @Option(
      names = "--leader-election-namespace",
      paramLabel = "NAME",
      description = "Keeps the Lease in this namespace. The default is the pod's namespace.")
  String leaseNamespace = "";

  @Option(
      names = "--leader-election-lease-duration",
      paramLabel = "TIME",
      description =
          "Sets how long other replicas wait before they replace a leader that has stopped renewing the Lease. The default is 15s.")
  Duration leaseDuration = LeaseTiming.DEFAULTS.duration();

  @Option(
      names = "--leader-election-renew-deadline",
      paramLabel = "TIME",
      description =
          "Sets how long the leader keeps working when it cannot renew the Lease. The default is 10s.")
  Duration renewDeadline = LeaseTiming.DEFAULTS.renewDeadline();

  @Option(
      names = "--leader-election-retry-period",
      paramLabel = "TIME",
      description =
          "Sets the time between attempts to acquire or renew the Lease. The default is 2s.")
  Duration retryPeriod = LeaseTiming.DEFAULTS.retryPeriod();

  @Option(
      names = "--shards",
      paramLabel = "N",
      description =
          "Divides the instances into this many shards, which the replicas share. It needs --leader-elect. The default is 1.")
  int shards = 1;

  ProcessOptions options(
      Path workingDirectory, String userAgent, WebhookSettings webhook, Settings settings) {
    if (shards < 1 || shards > MOST_SHARDS) {
      throw new CannotProceed("--shards must be from 1 to " + MOST_SHARDS);
    }
    if (shards > 1 && !leaderElect) {
      throw new CannotProceed("--shards needs --leader-elect");
    }
    // A follower learns of the leader's renewal up to two lists late, and must not pause meanwhile.
    if (shards > 1 && renewDeadline.compareTo(retryPeriod.multipliedBy(3)) <= 0) {
      throw new CannotProceed("--shards needs a renew deadline of more than three retry periods");
    }
    return new ProcessOptions(
        new Connection(
            given(kubeconfig).map(workingDirectory::resolve),
            given(context),
            userAgent,
            ReconcileFlags.positive("--max-requests-in-flight", maxInFlight)),
        GoFlags.address("--metrics-bind-address", metricsAddress),
        GoFlags.address("--health-probe-bind-address", probeAddress),
        webhook,
        leaderElect ? Optional.of(election()) : Optional.empty(),
        settings);
  }

  private ProcessOptions.LeaderElection election() {
    return new ProcessOptions.LeaderElection(
        given(leaseNamespace), new LeaseTiming(leaseDuration, renewDeadline, retryPeriod), shards);
  }

  private static Optional<String> given(String value) {
    return value.isEmpty() ? Optional.empty() : Optional.of(value);
  }
}
