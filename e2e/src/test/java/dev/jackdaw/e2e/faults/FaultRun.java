package dev.jackdaw.e2e.faults;

import java.time.Duration;
import java.util.EnumSet;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What {@code scripts/faults} runs. */
@Command(
    name = "scripts/faults",
    description = "Injects faults into the controller, and checks what it does.")
public final class FaultRun implements Callable<Integer> {
  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Fixes the changes and the traps. Default: random.")
  private long seed = new Random().nextInt(1_000_000);

  @Option(
      names = "--faults",
      paramLabel = "N",
      description = "Goes on until so many have hit. Default: 1000.")
  private int faults = 1000;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  boolean help;

  @Option(
      names = "--sharded",
      description = "Plays every round against three replicas with six shards.")
  private boolean sharded;

  @Option(
      names = "--only",
      paramLabel = "SCENARIO",
      split = ",",
      description =
          "Plays only these, of shops, stores, crates, fleet, graphs and kiosks. Default: all.")
  private Set<Scenario.Name> scenarios = EnumSet.allOf(Scenario.Name.class);

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new FaultRun())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(arguments));
  }

  @Override
  public Integer call() {
    var history = new History();
    var workload = new Workload(seed, scenarios);
    long start = System.nanoTime();
    System.err.println("Seed " + seed);
    try (var harness = new Harness(history)) {
      var deployment = Replicas.Deployment.PAIR;
      for (int number = 1; history.faults() < faults; number++) {
        Round usual = workload.next();
        Round round = sharded ? new Round(Replicas.Deployment.SHARDED, usual.steps()) : usual;
        deployment = round.deployment();
        harness.play(round);
        System.err.printf(
            "Round %d: %d faults in %d s%n", number, history.faults(), secondsSince(start));
      }
      harness.play(workload.last(deployment));
    } catch (RuntimeException e) {
      System.out.println(report(seed, history, e));
      if (e instanceof Violation) {
        return 1;
      }
      e.printStackTrace();
      return 2;
    }
    System.out.println(history.table());
    System.out.printf(
        "Seed %d: no violation in %d faults and %d s%n",
        seed, history.faults(), secondsSince(start));
    System.err.println("History and logs: " + history.save("history-" + seed).getParent());
    return 0;
  }

  static String report(long seed, History history, RuntimeException failure) {
    return "%s\n\nSeed %d failed after %d faults: %s\nThe whole history is in %s, beside the controllers' logs."
        .formatted(
            history.lastRounds(),
            seed,
            history.faults(),
            failure.getMessage(),
            history.save("history-" + seed));
  }

  private static long secondsSince(long start) {
    return Duration.ofNanos(System.nanoTime() - start).toSeconds();
  }
}
