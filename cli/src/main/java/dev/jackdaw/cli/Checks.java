package dev.jackdaw.cli;

import dev.jackdaw.authoring.lint.NestedInstances;
import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.authoring.workspace.ServedInstances;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.core.diagnostic.Code;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * What {@code validate}, {@code lint} and {@code lsp} all report, and the options that add to it.
 */
final class Checks {
  @Option(
      names = "--portable",
      description =
          "Also rejects features that only Jackdaw has, and anything else that kro would reject.")
  private boolean portable;

  @Mixin private KroVersionOption kro = new KroVersionOption();

  /** With the {@code findings} of the command's own rules. */
  List<Problem> problems(Workspace workspace, ServedInstances served, List<Problem> findings) {
    return Problem.inOrder(
        Stream.of(
                portable || kro.isGiven()
                    ? workspace.problemsUnderKro(kro.version())
                    : workspace.problems(),
                workspace.problemsOfComposites(),
                NestedInstances.problems(workspace),
                served.problems(),
                findings)
            .flatMap(List::stream)
            .filter(one -> served.count() == 0 || one.code() != Code.NOTHING_TO_CHECK));
  }
}
