package dev.jackdaw.cli;

import dev.jackdaw.authoring.lint.Suppression;
import dev.jackdaw.authoring.report.Printable;
import dev.jackdaw.cli.support.CannotProceed;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The rules of {@code lint} that are turned off. */
final class IgnoreOption {
  @Option(
      names = "--ignore",
      paramLabel = "RULE[:ID]",
      split = ",",
      description =
          "Turns off a rule everywhere, or only for the resource with this ID. You can repeat this option.")
  private List<String> ignored = new ArrayList<>();

  List<Suppression> suppressions() {
    return ignored.stream().map(IgnoreOption::suppression).toList();
  }

  private static Suppression suppression(String text) {
    try {
      return Suppression.parse(text);
    } catch (IllegalArgumentException e) {
      throw new CannotProceed("--ignore: " + Printable.of(String.valueOf(e.getMessage())), e);
    }
  }
}
