package dev.jackdaw.gate.calibration;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A question's risks on some labelled changes. */
record Sample(List<Case> cases) {
  private static final double Z_95 = 1.96;

  /** A change is bad if the question should have flagged it. */
  record Case(String name, double risk, boolean isBad) {}

  /** A proportion, with Wilson's 95% interval. */
  record Share(long hits, long total) {
    double value() {
      return (double) hits / total;
    }

    double low() {
      return bound(-1);
    }

    double high() {
      return bound(1);
    }

    private double bound(int sign) {
      double spread =
          Z_95
              * Math.sqrt(
                  (value() * (1 - value()) / total) + (Z_95 * Z_95 / (4.0 * total * total)));
      return Math.clamp(
          (value() + (Z_95 * Z_95 / (2 * total)) + (sign * spread)) / (1 + (Z_95 * Z_95 / total)),
          0,
          1);
    }

    @Override
    public String toString() {
      return total == 0
          ? "none flagged"
          : String.format(
              Locale.ROOT, "%.2f (%.2f to %.2f; %d of %d)", value(), low(), high(), hits, total);
    }
  }

  /**
   * Every other bad change and every other good one, in the order of their names' hashes, so that
   * the file's order is of no account.
   */
  Sample half(int which) {
    Comparator<Case> byHash =
        Comparator.comparing(one -> Hashing.sha256().hashString(one.name(), UTF_8).toString());
    var half = new ArrayList<Case>();
    for (boolean isBad : List.of(true, false)) {
      List<Case> alike = cases.stream().filter(one -> one.isBad() == isBad).sorted(byHash).toList();
      for (int i = which; i < alike.size(); i += 2) {
        half.add(alike.get(i));
      }
    }
    return new Sample(half);
  }

  long bad() {
    return cases.stream().filter(Case::isBad).count();
  }

  long good() {
    return cases.size() - bad();
  }

  Share precision(double threshold) {
    return new Share(
        caught(threshold), cases.stream().filter(one -> one.risk() >= threshold).count());
  }

  Share recall(double threshold) {
    return new Share(caught(threshold), bad());
  }

  /** The chance that a bad change has a higher risk than a good one. */
  double auc() {
    return cases.stream()
        .filter(Case::isBad)
        .flatMapToDouble(
            bad ->
                cases.stream()
                    .filter(one -> !one.isBad())
                    .mapToDouble(good -> (Math.signum(bad.risk() - good.risk()) + 1) / 2))
        .average()
        .orElse(0.5);
  }

  /** The candidates in ascending order: halfway between risks, which vary a little between runs. */
  List<Double> thresholds() {
    List<Double> risks =
        Stream.concat(Stream.of(0.0), cases.stream().map(Case::risk)).distinct().sorted().toList();
    return Stream.concat(
            Stream.of(0.0),
            IntStream.range(1, risks.size())
                .mapToObj(i -> Math.round((risks.get(i - 1) + risks.get(i)) * 5e5) / 1e6))
        .toList();
  }

  private long caught(double threshold) {
    return cases.stream().filter(one -> one.isBad() && one.risk() >= threshold).count();
  }
}
