package dev.jackdaw.bench;

import static dev.jackdaw.bench.Contender.FLOOR;
import static dev.jackdaw.bench.Contender.JACKDAW;
import static dev.jackdaw.bench.Contender.KRO_TUNED;

import dev.jackdaw.bench.Results.Spread;
import dev.jackdaw.bench.Titles.Title;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The project's targets for speed and memory, and whether the results meet them. */
record Targets(Results results, Titles titles) {
  private static final String NOT_MEASURED = "not measured";

  /**
   * A measured value.
   *
   * @param limits the times at which rounds were cut short, which the spread includes
   */
  private record Figure(Spread spread, String unit, List<Double> limits) {
    /** Whether the true median may be larger, since a round that decides it was cut short. */
    boolean isUnfinished() {
      long aboveMedian = limits.stream().filter(limit -> limit > spread.median()).count();
      return aboveMedian < limits.size() || 2 * aboveMedian >= spread.rounds();
    }

    @Override
    public String toString() {
      String value = spread + " " + unit;
      if (limits.size() == spread.rounds()) {
        return "did not finish in " + value;
      }
      return limits.isEmpty() ? value : "%s, %d unfinished".formatted(value, limits.size());
    }
  }

  /** What is known of a value: unfinished runs leave it open at one end, or at both. */
  private record Estimate(double value, boolean mayBeLess, boolean mayBeMore) {
    static Estimate ratio(Figure above, Figure below) {
      return new Estimate(
          above.spread().median() / below.spread().median(),
          below.isUnfinished(),
          above.isUnfinished());
    }

    @Override
    public String toString() {
      if (mayBeLess && mayBeMore) {
        return "unknown";
      }
      return (mayBeLess ? "under " : "") + (mayBeMore ? "over " : "") + Results.format(value) + "×";
    }
  }

  private record Bound(String text, double least, double most) {
    static final Bound NONE = new Bound("", 0, Double.POSITIVE_INFINITY);

    static Bound atLeast(double ratio) {
      return new Bound("at least " + Results.format(ratio) + "×", ratio, NONE.most());
    }

    static Bound atMost(double ratio) {
      return new Bound("at most " + Results.format(ratio) + "×", 0, ratio);
    }

    String verdictOn(Estimate estimate) {
      double low = estimate.mayBeLess() ? 0 : estimate.value();
      double high = estimate.mayBeMore() ? Double.POSITIVE_INFINITY : estimate.value();
      if (low >= least && high <= most) {
        return "yes";
      }
      return high < least || low > most ? "**no**" : "unknown";
    }
  }

  /** In Markdown. A ratio is one of medians. */
  String table() {
    Title independent = titles.independent();
    Title many = titles.manyDefinitions();
    List<String> rows =
        List.of(
            Results.row("Measure", Stream.of("Jackdaw", "Compared with", "Ratio", "Target"), "Met"),
            Results.row("---", Stream.of("---", "---", "---", "---"), "---"),
            speed(independent, Bound.atLeast(2.5)),
            speed(independent, Bound.atLeast(3)),
            speed(titles.chained(), Bound.atLeast(8)),
            timeAgainstFloor(independent, Bound.atMost(1.2)),
            againstKro(
                independent, "controller's CPU", Titles.CONTROLLER_CPU, "s", Bound.atMost(0.45)),
            againstKro(independent, "peak RSS", Titles.PEAK_RSS, "MB", Bound.atMost(1.1)),
            peakWithRestart(titles.realistic(), Bound.atMost(1.4)),
            peakOfLarge(300),
            growthOfDefinitions(Bound.atMost(10)),
            speed(many, Bound.atLeast(1)),
            listedByAReplica(Bound.atMost(0.4)),
            speed(titles.realistic(), Bound.NONE),
            timeAgainstFloor(titles.realistic(), Bound.NONE),
            speed(titles.distinct(), Bound.NONE),
            timeAgainstFloor(titles.distinct(), Bound.NONE),
            peakWithRestart(titles.distinct(), Bound.NONE),
            speed(titles.distant(), Bound.NONE),
            timeAgainstFloor(titles.distant(), Bound.NONE));
    return String.join("", rows);
  }

  private String speed(Title title, Bound bound) {
    Optional<Figure> ours = time(title, JACKDAW);
    Optional<Figure> kro = time(title, KRO_TUNED);
    return row(title.text() + ": speed", ours, "tuned kro", kro, ratio(kro, ours), bound);
  }

  private String timeAgainstFloor(Title title, Bound bound) {
    return share(title.text() + ": time", time(title, JACKDAW), "floor", time(title, FLOOR), bound);
  }

  private String againstKro(Title title, String what, String measure, String unit, Bound bound) {
    return share(
        title.text() + ": " + what,
        figure(title.text() + measure, JACKDAW, unit),
        "tuned kro",
        figure(title.text() + measure, KRO_TUNED, unit),
        bound);
  }

  private String peakWithRestart(Title title, Bound bound) {
    return againstKro(title, "peak RSS with a restart", Titles.PEAK_RSS, "MB", bound);
  }

  private String peakOfLarge(int megabytes) {
    String title = titles.large().text();
    Optional<Figure> peak = figure(title + Titles.PEAK_RSS, JACKDAW, "MB");
    var bound = new Bound("at most " + megabytes + " MB", 0, megabytes);
    return Results.row(
        title + ": peak RSS",
        Stream.of(shown(peak), "", "", bound.text()),
        peak.map(one -> bound.verdictOn(new Estimate(one.spread().median(), false, false)))
            .orElse(NOT_MEASURED));
  }

  private String growthOfDefinitions(Bound bound) {
    return share(
        titles.manyDefinitions().text() + ": time",
        time(titles.manyDefinitions(), JACKDAW),
        "a tenth as many",
        time(titles.fewDefinitions(), JACKDAW),
        bound);
  }

  /** The target is about a third, since instances do not spread over the shards quite evenly. */
  private String listedByAReplica(Bound bound) {
    String title = titles.sharded().text();
    return share(
        title + ": listed by one at its start",
        figure(title + Titles.LISTED_BY_ONE, JACKDAW, "MB"),
        "unsharded",
        figure(title + Titles.LISTED_UNSHARDED, JACKDAW, "MB"),
        bound);
  }

  private static String share(
      String measure, Optional<Figure> ours, String whose, Optional<Figure> other, Bound bound) {
    return row(measure, ours, whose, other, ratio(ours, other), bound);
  }

  private static String row(
      String measure,
      Optional<Figure> ours,
      String whose,
      Optional<Figure> other,
      Optional<Estimate> ratio,
      Bound bound) {
    return Results.row(
        measure,
        Stream.of(
            shown(ours),
            whose + ": " + shown(other),
            ratio.map(Estimate::toString).orElse(""),
            bound.text()),
        bound.equals(Bound.NONE) ? "" : ratio.map(bound::verdictOn).orElse(NOT_MEASURED));
  }

  private static Optional<Estimate> ratio(Optional<Figure> above, Optional<Figure> below) {
    return above.flatMap(one -> below.map(other -> Estimate.ratio(one, other)));
  }

  private static String shown(Optional<Figure> figure) {
    return figure.map(Figure::toString).orElse(NOT_MEASURED);
  }

  /** An unfinished round counts with its time limit. Leaving it out would flatter the contender. */
  private Optional<Figure> time(Title title, Contender contender) {
    List<Double> limits = results.rounds(title.text() + Titles.UNFINISHED, contender);
    var all = new ArrayList<>(results.rounds(title.text() + Titles.SECONDS, contender));
    all.addAll(limits);
    return all.isEmpty() ? Optional.empty() : Optional.of(new Figure(Spread.of(all), "s", limits));
  }

  private Optional<Figure> figure(String measure, Contender contender, String unit) {
    return results.of(measure, contender).map(spread -> new Figure(spread, unit, List.of()));
  }
}
