package dev.jackdaw.cli;

import dev.jackdaw.authoring.lint.Linter;
import dev.jackdaw.authoring.lint.Suppression;
import dev.jackdaw.authoring.report.Printable;
import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.cli.support.CannotProceed;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "lint",
    description =
        "Does what `validate` does, and also warns about likely mistakes in definitions that a cluster would accept.",
    footer = {
      "%nExample: jackdaw lint apis/ --crds vendor/crds/ --strict",
      "%nThe exit status is 0 if there are no errors, 1 if there are errors (or, with --strict, warnings), and 2 if a path or the cluster could not be read."
    })
final class LintCommand extends ValidateCommand {
  @Option(names = "--strict", description = "Fails if there is any warning.")
  private boolean strict;

  @Option(
      names = "--ignore",
      paramLabel = "RULE[:ID]",
      split = ",",
      description =
          "Turns off a rule everywhere, or only for the resource with this ID. You can repeat this option.")
  private List<String> ignored = new ArrayList<>();

  @Override
  List<Problem> findingsIn(Workspace workspace) {
    return Linter.warnings(workspace, ignored.stream().map(LintCommand::suppression).toList());
  }

  @Override
  boolean failsOn(Problem problem) {
    return strict || super.failsOn(problem);
  }

  private static Suppression suppression(String text) {
    try {
      return Suppression.parse(text);
    } catch (IllegalArgumentException e) {
      throw new CannotProceed("--ignore: " + Printable.of(String.valueOf(e.getMessage())), e);
    }
  }
}
