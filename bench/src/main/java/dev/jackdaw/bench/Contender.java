package dev.jackdaw.bench;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** A program that keeps instances converged, and how it is started. */
record Contender(String name, Program program, List<String> flags) {
  private static final String REQUEUE_INTERVAL = "--instance-requeue-interval=";

  static final Optional<String> KRO =
      Optional.ofNullable(System.getenv("JACKDAW_KRO_BIN")).filter(path -> !path.isEmpty());

  static final Contender JACKDAW = new Contender("jackdaw", Program.JACKDAW, List.of());
  static final Contender FLOOR = new Contender("floor", Program.FLOOR, List.of());
  static final Contender KRO_DEFAULT = new Contender("kro-default", Program.KRO, List.of());

  /** The best that the workload {@code kro_tuning} found. */
  static final Contender KRO_TUNED = kro("kro-tuned", 32, "100ms");

  static final List<Contender> COMPARED = List.of(JACKDAW, FLOOR, KRO_TUNED);
  static final List<Contender> ALL = List.of(JACKDAW, FLOOR, KRO_TUNED, KRO_DEFAULT);

  static final List<Contender> KRO_CANDIDATES =
      Stream.concat(
              Stream.of(16, 32, 64, 128)
                  .map(workers -> kro("kro-%s-3s".formatted(workers), workers, "3s")),
              Stream.of("100ms", "500ms").map(interval -> kro("kro-32-" + interval, 32, interval)))
          .toList();

  /** More workers might hide the round trips to a distant server. */
  static final List<Contender> KRO_DISTANT_CANDIDATES =
      Stream.of(32, 64, 128)
          .map(workers -> kro("kro-%s-100ms".formatted(workers), workers, "100ms"))
          .toList();

  enum Program {
    JACKDAW,
    KRO,
    FLOOR
  }

  private static Contender kro(String name, int workers, String requeueInterval) {
    return new Contender(
        name,
        Program.KRO,
        List.of(
            "--dynamic-controller-concurrent-reconciles=" + workers,
            REQUEUE_INTERVAL + requeueInterval,
            "--resource-graph-definition-concurrent-reconciles=8",
            "--graph-revision-concurrent-reconciles=8",
            "--rgd-progress-requeue-delay=100ms",
            "--client-qps=5000",
            "--client-burst=10000",
            "--dynamic-controller-rate-limiter-rate-limit=1000",
            "--dynamic-controller-rate-limiter-burst-limit=10000",
            "--dynamic-controller-rate-limiter-min-delay=20ms",
            "--dynamic-controller-rate-limiter-max-delay=5s",
            "--zap-devel=false",
            "--zap-log-level=error"));
  }

  /** Longer than the contender's requeue interval, so that a pause does not pass for the end. */
  Duration quietPeriod() {
    boolean pollsSlowly = program == Program.KRO && !flags.contains(REQUEUE_INTERVAL + "100ms");
    return Duration.ofMillis(pollsSlowly ? 3500 : 1000);
  }

  boolean isAvailable() {
    return program != Program.KRO || KRO.isPresent();
  }

  List<String> command(Path kubeconfig, int metricsPort) {
    Path root = root();
    if (program == Program.FLOOR) {
      return List.of(
          Path.of(property("java.home"), "bin", "java").toString(),
          "@" + root.resolve("cli/src/main/jvm.options"),
          "-Xms256m",
          "-Xmn128m",
          "-cp",
          property("java.class.path"),
          Floor.class.getName(),
          kubeconfig.toString());
    }
    var command =
        new ArrayList<>(
            program == Program.KRO
                ? List.of(KRO.orElseThrow())
                : List.of(root.resolve("jackdaw").toString(), "controller"));
    command.add("--kubeconfig=" + kubeconfig);
    command.add("--metrics-bind-address=127.0.0.1:" + metricsPort);
    command.add("--health-probe-bind-address=0");
    command.addAll(flags);
    return command;
  }

  static Path root() {
    return Path.of(property("jackdaw.root"));
  }

  static String property(String name) {
    return Objects.requireNonNull(System.getProperty(name), name);
  }
}
