package dev.jackdaw.cli.controller;

import java.time.Duration;
import picocli.CommandLine.Option;

/**
 * kro's flags for machinery that Jackdaw lacks. They are accepted so that a Deployment's arguments
 * can stay as they are. Several share a field, since only the form of the value is looked at.
 */
final class InertFlags {
  @Option(names = "--pprof-bind-address", hidden = true)
  String address = "";

  @Option(names = "--enable-controller-warmup", arity = "0..1", hidden = true)
  boolean warmup;

  @Option(names = "--client-qps", hidden = true)
  double rate;

  @Option(names = "--rgd-progress-requeue-delay", hidden = true)
  Duration delay = Duration.ZERO;

  @Option(
      names = {
        "--client-burst",
        "--graph-revision-concurrent-reconciles",
        "--dynamic-controller-rate-limiter-rate-limit",
        "--dynamic-controller-rate-limiter-burst-limit",
        "--dynamic-controller-default-queue-max-retries",
        "--dynamic-controller-default-resync-period"
      },
      hidden = true)
  long count;
}
