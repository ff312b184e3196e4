package dev.jackdaw.bench;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every value that was measured, by measure and contender, in the order first seen. */
final class Results {
  private final Map<String, Map<String, List<Double>>> values = new LinkedHashMap<>();
  private final SequencedSet<String> contenders = new LinkedHashSet<>();

  /** One contender's values of one measure, over the rounds. */
  record Spread(double median, double least, double most, int rounds) {
    static Spread of(List<Double> values) {
      List<Double> sorted = values.stream().sorted().toList();
      int count = sorted.size();
      double median = (sorted.get((count - 1) / 2) + sorted.get(count / 2)) / 2;
      return new Spread(median, sorted.getFirst(), sorted.getLast(), count);
    }

    @Override
    public String toString() {
      return format(least).equals(format(most))
          ? format(median)
          : "%s (%s–%s)".formatted(format(median), format(least), format(most));
    }
  }

  /** Three significant digits, which is already more than the rounds agree on. */
  static String format(double value) {
    return BigDecimal.valueOf(value).round(new MathContext(3)).stripTrailingZeros().toPlainString();
  }

  void add(String measure, String contender, double value) {
    contenders.add(contender);
    values
        .computeIfAbsent(measure, _ -> new LinkedHashMap<>())
        .computeIfAbsent(contender, _ -> new ArrayList<>())
        .add(value);
  }

  /** Reads what {@link #raw} wrote. */
  static Results parse(String raw) {
    var results = new Results();
    for (String line : raw.lines().toList()) {
      List<String> fields = List.of(line.split("\t", -1));
      if (fields.size() != 3 || !fields.get(2).matches("-?\\d+(\\.\\d+)?(E-?\\d+)?")) {
        throw new IllegalArgumentException(
            "expected a measure, a contender and a number, with tabs between them: " + line);
      }
      results.add(fields.get(0), fields.get(1), Double.parseDouble(fields.get(2)));
    }
    return results;
  }

  /** Each value on a line of its own. */
  String raw() {
    var raw = new StringBuilder();
    for (var measure : values.entrySet()) {
      for (var contender : measure.getValue().entrySet()) {
        for (double value : contender.getValue()) {
          raw.append("%s\t%s\t%s\n".formatted(measure.getKey(), contender.getKey(), value));
        }
      }
    }
    return raw.toString();
  }

  Optional<Spread> of(String measure, Contender contender) {
    return Optional.ofNullable(of(measure).get(contender.name()));
  }

  /** The value of each round. */
  List<Double> rounds(String measure, Contender contender) {
    return values.getOrDefault(measure, Map.of()).getOrDefault(contender.name(), List.of());
  }

  List<String> measures() {
    return List.copyOf(values.keySet());
  }

  Map<String, Spread> of(String measure) {
    var spreads = new LinkedHashMap<String, Spread>();
    for (String contender : contenders) {
      List<Double> found = values.getOrDefault(measure, Map.of()).get(contender);
      if (found != null) {
        spreads.put(contender, Spread.of(found));
      }
    }
    return spreads;
  }

  /** In Markdown. A cell has the median and, in brackets, the range. */
  String table() {
    var table = new StringBuilder();
    table.append(row("Measure", contenders.stream(), "Rounds"));
    table.append(row("---", contenders.stream().map(_ -> "---"), "---"));
    for (String measure : measures()) {
      Map<String, Spread> spreads = of(measure);
      int rounds = spreads.values().stream().mapToInt(Spread::rounds).min().orElseThrow();
      table.append(
          row(
              measure,
              contenders.stream().map(name -> Objects.toString(spreads.get(name), "")),
              String.valueOf(rounds)));
    }
    return table.toString();
  }

  static String row(String first, Stream<String> cells, String last) {
    return cells.collect(Collectors.joining(" | ", "| " + first + " | ", " | " + last + " |\n"));
  }
}
