package dev.jackdaw.bench;

import com.google.errorprone.annotations.FormatMethod;
import dev.jackdaw.bench.Results.Spread;
import dev.jackdaw.bench.Titles.Title;
import java.util.List;
import java.util.Locale;

/** Bars for the time and the peak memory of the workloads that create instances. */
final class Chart {
  private static final int WIDTH = 820;
  private static final int MARGIN = 20;
  private static final int LONGEST_BAR = 270;
  private static final int ROW = 21;

  private static final List<Column> COLUMNS =
      List.of(
          new Column("Time", Titles.SECONDS, "s", 110),
          new Column("Peak resident memory", Titles.PEAK_RSS, "MB", 460));
  private static final List<Series> SERIES =
      List.of(
          new Series(Contender.JACKDAW, "Jackdaw"),
          new Series(Contender.KRO_TUNED, "Tuned kro"),
          new Series(Contender.FLOOR, "Floor"));

  private final Results results;
  private final List<Title> workloads;
  private final StringBuilder shapes = new StringBuilder();
  private int baseline = 30;

  private record Column(String heading, String measure, String unit, int left) {}

  private record Series(Contender contender, String label) {}

  Chart(Results results, Titles titles) {
    this.results = results;
    workloads =
        List.of(titles.independent(), titles.chained(), titles.realistic(), titles.distant());
    for (Column column : COLUMNS) {
      draw(
          "<text x='%d' y='%d' font-size='15' font-weight='bold'>%s</text>",
          column.left(), baseline, column.heading());
    }
    workloads.stream()
        .filter(workload -> !results.of(workload.text() + Titles.SECONDS).isEmpty())
        .forEach(this::drawWorkload);
    baseline += ROW / 2;
    drawNote("Shorter is better. A bar is the median of the rounds, and a line is their range.");
    drawNote(
        "The floor is a bare client that sends only the necessary requests, and trades memory for speed.");
    drawNote("The memory for realistic instances includes a restart.");
  }

  /** The chart has its own background, because a page's theme may differ from the system's. */
  String svg() {
    return """
      <svg xmlns="http://www.w3.org/2000/svg" width="%1$s" height="%2$s" viewBox="0 0 %1$s %2$s" role="img" font-family="system-ui, sans-serif" font-size="13">
      <title>Time and peak memory to create instances, for Jackdaw, tuned kro and a bare client</title>
      <style>
      .card { fill: #ffffff; stroke: #d0d7de } text { fill: #1f2328 } .note { fill: #59636e } .range { stroke: #1f2328 }
      .jackdaw { fill: #3b8eea } .kro-tuned { fill: #e69f00 } .floor { fill: #9aa4af }
      @media (prefers-color-scheme: dark) {
      .card { fill: #0d1117; stroke: #3d444d } text { fill: #f0f6fc } .note { fill: #9198a1 } .range { stroke: #f0f6fc } .floor { fill: #656c76 }
      }
      </style>
      <rect class="card" width="100%%" height="100%%" rx="6"/>
      %3$s</svg>
      """
        .formatted(WIDTH, baseline + MARGIN, shapes);
  }

  private void drawWorkload(Title workload) {
    baseline += ROW + ROW / 2;
    draw("<text x='%d' y='%d' font-weight='bold'>%s</text>", MARGIN, baseline, workload.text());
    for (Series series : SERIES) {
      if (results.of(workload.text() + Titles.SECONDS, series.contender()).isPresent()) {
        baseline += ROW;
        draw("<text x='%d' y='%d'>%s</text>", MARGIN, baseline, series.label());
        for (Column column : COLUMNS) {
          results
              .of(workload.text() + column.measure(), series.contender())
              .ifPresent(spread -> drawBar(column, series, spread));
        }
      }
    }
  }

  private void drawBar(Column column, Series series, Spread spread) {
    double scale = LONGEST_BAR / largestIn(column);
    double end = column.left() + spread.most() * scale;
    draw(
        "<rect class='%s' x='%d' y='%d' width='%.1f' height='16'/>",
        series.contender().name(), column.left(), baseline - 13, spread.median() * scale);
    draw(
        "<path class='range' d='M%.1f %dH%.1f'/>",
        column.left() + spread.least() * scale, baseline - 5, end);
    draw(
        "<text x='%.1f' y='%d'>%s %s</text>",
        end + 6, baseline, Results.format(spread.median()), column.unit());
  }

  /** A column has one scale, so that its workloads can be compared too. */
  private double largestIn(Column column) {
    return workloads.stream()
        .map(workload -> workload.text() + column.measure())
        .flatMap(
            measure ->
                SERIES.stream().flatMap(one -> results.of(measure, one.contender()).stream()))
        .mapToDouble(Spread::most)
        .max()
        .orElseThrow();
  }

  private void drawNote(String text) {
    baseline += ROW;
    draw("<text class='note' x='%d' y='%d' font-size='12'>%s</text>", MARGIN, baseline, text);
  }

  @FormatMethod
  private void draw(String shape, Object... values) {
    shapes.append(String.format(Locale.ROOT, shape, values)).append('\n');
  }
}
