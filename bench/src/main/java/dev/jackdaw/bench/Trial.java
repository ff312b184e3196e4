package dev.jackdaw.bench;

import java.nio.file.Path;
import java.time.Duration;

/**
 * One run of one workload with one contender.
 *
 * @param size the number of instances in the main workload
 * @param timeLimit how long the contender may take to serve the definitions
 */
record Trial(Contender contender, int size, Duration timeLimit, Results results, Path logs) {
  BenchCluster newCluster() {
    return new BenchCluster(contender, logs.resolve(contender.name() + ".log"));
  }

  Titles titles() {
    return new Titles(size);
  }

  void note(String measure, double value) {
    System.err.printf("  %s: %s%n", measure, Results.format(value));
    results.add(measure, contender.name(), value);
  }
}
