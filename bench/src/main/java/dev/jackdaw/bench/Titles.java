package dev.jackdaw.bench;

import java.util.Locale;

/** The sizes and names of the workloads that the targets and the chart look up in the results. */
record Titles(int size) {
  static final String SECONDS = ": seconds";
  static final String UNFINISHED = ": did not finish in s";
  static final String CONTROLLER_CPU = ": controller's CPU s";
  static final String PEAK_RSS = ": peak RSS MB";
  static final String LISTED_BY_ONE = ": MB listed by one replica at its start";
  static final String LISTED_UNSHARDED = ": MB listed at a start without shards";

  /** A workload's name in the results, and how many instances or definitions it creates. */
  record Title(String text, int count) {
    private static Title of(String pattern, int count) {
      return new Title(String.format(Locale.ROOT, pattern, count), count);
    }
  }

  Title independent() {
    return Title.of("Create %,d × 10, independent", size);
  }

  Title large() {
    return new Titles(size * 10).independent();
  }

  Title chained() {
    return Title.of("Create %,d × 10, chained", size / 5);
  }

  Title realistic() {
    return Title.of("Create %,d realistic instances", size / 2);
  }

  Title distinct() {
    return Title.of("Create %,d realistic instances, each with its own 50 kB", size / 2);
  }

  Title distant() {
    return Title.of(
        "Create %,d realistic instances, " + CreationWorkloads.ROUND_TRIP.toMillis() + " ms away",
        size / 2);
  }

  Title sharded() {
    return Title.of("%,d × 10, on 3 replicas", size);
  }

  Title fewDefinitions() {
    return Title.of("Serve %,d definitions", size / 5);
  }

  Title manyDefinitions() {
    return new Titles(size * 10).fewDefinitions();
  }
}
