package dev.jackdaw.cli;

import dev.jackdaw.authoring.lint.Linter;
import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.authoring.workspace.Workspace;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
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

  @Mixin private IgnoreOption ignored = new IgnoreOption();

  @Override
  List<Problem> findingsIn(Workspace workspace) {
    return Linter.warnings(workspace, ignored.suppressions());
  }

  @Override
  boolean failsOn(Problem problem) {
    return strict || super.failsOn(problem);
  }
}
