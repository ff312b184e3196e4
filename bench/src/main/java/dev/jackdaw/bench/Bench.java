package dev.jackdaw.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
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
  private static final String MEASUREMENTS = "measurements.tsv";

  @Parameters(
      paramLabel = "WORKLOAD",
      description = "Of ${COMPLETION-CANDIDATES}. Default: all but the last two.")
  private List<Workload> workloads = new ArrayList<>();

  @Option(
      names = "--rounds",
      description = "With 0, only reports on --out. Default: ${DEFAULT-VALUE}.")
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
      description =
          "For the measurements, results.md, chart.svg and logs. A run adds to the measurements"
              + " that the folder has. Default: a new folder in target/bench.")
  private Path out =
      Path.of("target", "bench", Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());

  @Option(
      names = "--time-limit",
      paramLabel = "SECONDS",
      description = "For serving definitions. Default: ${DEFAULT-VALUE}.")
  private int timeLimit = 600;

  private Bench() {}

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Bench()).setCaseInsensitiveEnumValuesAllowed(true).execute(arguments));
  }

  @Override
  public Integer call() throws IOException {
    if (rounds < 0 || timeLimit < 1 || size < Workload.SMALLEST) {
      System.err.println(
          "--rounds must be at least 0, --time-limit at least 1, and --size at least "
              + Workload.SMALLEST);
      return 2;
    }
    if (Contender.KRO.isEmpty() && rounds > 0) {
      System.err.println("JACKDAW_KRO_BIN is not set, so kro is left out.");
    }
    Files.createDirectories(out);
    Path saved = out.resolve(MEASUREMENTS);
    Results results;
    try {
      results = Results.parse(Files.exists(saved) ? Files.readString(saved) : "");
    } catch (IllegalArgumentException e) {
      System.err.println(saved + ": " + e.getMessage());
      return 2;
    }
    for (int round = 0; round < rounds; round++) {
      for (Workload workload : workloads.isEmpty() ? Workload.USUAL : workloads) {
        var contenders = new ArrayList<>(workload.contenders);
        contenders.removeIf(
            one -> !one.isAvailable() || !(only.isEmpty() || only.contains(one.name())));
        Collections.rotate(contenders, round); // Vary which contender runs first.
        for (Contender contender : contenders) {
          System.err.printf(
              "Round %d of %d: %s, %s%n", round + 1, rounds, workload, contender.name());
          workload.measurement.run(
              new Trial(contender, size, Duration.ofSeconds(timeLimit), results, out));
          save(results); // A long benchmark that is cut short leaves what it has.
        }
      }
    }
    save(results);
    System.out.print(tables(results));
    System.err.println("Saved in " + out);
    return 0;
  }

  private void save(Results results) throws IOException {
    Files.writeString(out.resolve(MEASUREMENTS), results.raw());
    Files.writeString(out.resolve("results.md"), tables(results));
    Files.writeString(out.resolve("chart.svg"), new Chart(results, new Titles(size)).svg());
  }

  private String tables(Results results) {
    return results.table() + "\n" + new Targets(results, new Titles(size)).table();
  }
}
