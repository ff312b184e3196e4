package dev.jackdaw.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs workloads in interleaved rounds, and writes what they measured. */
@Command(
    name = "scripts/bench",
    description = "See docs/reference/performance.md.",
    mixinStandardHelpOptions = true)
public final class Bench implements Callable<Integer> {
  @Parameters(
      paramLabel = "WORKLOAD",
      description = "Of ${COMPLETION-CANDIDATES}. Default: all but the last.")
  private List<Workload> workloads = new ArrayList<>();

  @Option(names = "--rounds", description = "Default: ${DEFAULT-VALUE}.")
  private int rounds = 3;

  @Option(
      names = "--size",
      description =
          "Instances in the main workload; the rest scale with it. Default: ${DEFAULT-VALUE}.")
  private int size = 1000;

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "NAME",
      description = "Of jackdaw, floor, kro-tuned and kro-default.")
  private List<String> only = new ArrayList<>();

  @Option(
      names = "--out",
      description = "For results.md, chart.svg and logs. Default: ${DEFAULT-VALUE}.")
  private Path out = Path.of("target", "bench");

  private Bench() {}

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Bench()).setCaseInsensitiveEnumValuesAllowed(true).execute(arguments));
  }

  @Override
  public Integer call() throws IOException {
    if (rounds < 1 || size < Workload.SMALLEST) {
      System.err.println("--rounds must be at least 1, and --size at least " + Workload.SMALLEST);
      return 2;
    }
    String remark =
        Contender.KRO.isEmpty() ? "JACKDAW_KRO_BIN is not set, so kro is left out.\n\n" : "";
    System.err.print(remark);
    Files.createDirectories(out);
    var results = new Results();
    for (int round = 0; round < rounds; round++) {
      for (Workload workload : workloads.isEmpty() ? Workload.USUAL : workloads) {
        var contenders = new ArrayList<>(workload.contenders);
        contenders.removeIf(
            one -> !one.isAvailable() || !(only.isEmpty() || only.contains(one.name())));
        Collections.rotate(contenders, round); // Vary which contender runs first.
        for (Contender contender : contenders) {
          System.err.printf(
              "Round %d of %d: %s, %s%n", round + 1, rounds, workload, contender.name());
          workload.measurement.run(new Trial(contender, size, results, out));
          // After every run, so that a long benchmark which is cut short leaves what it has.
          Files.writeString(out.resolve("results.md"), remark + results.table());
          Files.writeString(out.resolve("chart.svg"), new Chart(results).svg());
        }
      }
    }
    System.out.print(results.table());
    return 0;
  }
}
