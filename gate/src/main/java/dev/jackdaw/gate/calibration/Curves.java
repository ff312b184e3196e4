package dev.jackdaw.gate.calibration;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Plots precision and recall against the threshold, on the changes that were held out. */
final class Curves {
  private static final int PANEL = 340;
  private static final int SIDE = 240;
  private static final int STEPS = 200;
  private static final String PRECISION = "#0969da";
  private static final String RECALL = "#bc4c00";

  private Curves() {}

  static String svg(List<Tuning> tunings) {
    return
"""
<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="340" font-family="sans-serif" font-size="12">
<rect width="100%%" height="100%%" fill="white"/>
%s</svg>
"""
        .formatted(
            PANEL * tunings.size(),
            IntStream.range(0, tunings.size())
                .mapToObj(i -> panel(tunings.get(i), i))
                .collect(joining()));
  }

  /** A question's name has only letters, digits and hyphens. */
  private static String panel(Tuning tuning, int position) {
    Sample sample = tuning.heldOut();
    return
"""
<g transform="translate(%d,50)">
<text y="-30" font-weight="bold">%s</text>
<rect width="%d" height="%3$d" fill="none" stroke="#888"/>
<text x="-14" y="8">1</text><text x="-14" y="254">0</text><text x="236" y="254">1</text><text x="92" y="256">threshold</text>
<text y="278" fill="%s">precision</text><text x="62" y="278" fill="%s">recall</text><text x="104" y="278" fill="#555">with 95%% intervals</text>
%s%s%s%s</g>
"""
        .formatted(
            (position * PANEL) + 50,
            tuning.question().name(),
            SIDE,
            PRECISION,
            RECALL,
            curve(sample::precision, PRECISION),
            curve(sample::recall, RECALL),
            mark("review", tuning.review(), -4),
            tuning.block().map(least -> mark("block", least, -16)).orElse(""));
  }

  private static String curve(DoubleFunction<Sample.Share> shareAt, String colour) {
    List<Double> steps =
        IntStream.rangeClosed(0, STEPS)
            .mapToObj(i -> (double) i / STEPS)
            .filter(at -> shareAt.apply(at).total() > 0)
            .toList();
    return
"""
<polygon points="%s %s" fill="%s" opacity="0.12"/>
<polyline points="%s" fill="none" stroke="%3$s" stroke-width="2"/>
"""
        .formatted(
            points(steps, at -> shareAt.apply(at).high()),
            points(steps.reversed(), at -> shareAt.apply(at).low()),
            colour,
            points(steps, at -> shareAt.apply(at).value()));
  }

  private static String points(List<Double> steps, ToDoubleFunction<Double> height) {
    return steps.stream()
        .map(at -> Math.round(at * SIDE) + "," + Math.round((1 - height.applyAsDouble(at)) * SIDE))
        .collect(joining(" "));
  }

  private static String mark(String label, double threshold, int y) {
    return "<path d=\"M%d 0v%d\" stroke=\"black\" stroke-dasharray=\"4\"/><text x=\"%1$d\" y=\"%d\" text-anchor=\"middle\">%s</text>\n"
        .formatted(Math.round(threshold * SIDE), SIDE, y, label);
  }
}
