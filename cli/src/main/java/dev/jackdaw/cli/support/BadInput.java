package dev.jackdaw.cli.support;

import dev.jackdaw.authoring.report.JsonReport;
import dev.jackdaw.authoring.report.Printable;
import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.authoring.workspace.Workspace;
import java.util.List;
import java.util.Set;

/** The files have mistakes, so the command does nothing but report them. */
public final class BadInput extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient List<Problem> problems;
  private final boolean asJson;

  private BadInput(List<Problem> problems, boolean asJson) {
    super(null, null, false, false);
    this.problems = problems;
    this.asJson = asJson;
  }

  /** Throws unless both are empty. The failures are paths that could not be read. */
  public static void check(List<String> failures, List<Problem> problems, boolean asJson) {
    if (!failures.isEmpty()) {
      throw new CannotProceed(Printable.of(String.join("; ", failures)));
    }
    if (!problems.isEmpty()) {
      throw new BadInput(problems, asJson);
    }
  }

  /** For a command that has no use for instances. */
  public static void checkSchemas(Workspace workspace, boolean asJson) {
    check(
        workspace.failures(),
        workspace.definitionsAndGraphs().isEmpty() && workspace.composites().isEmpty()
            ? workspace.problemsWithUndefined(Set.of())
            : workspace.problemsBeyondInstances(),
        asJson);
  }

  /** For a command that uses neither instances nor Compositions. */
  public static List<Api> apisOf(Workspace workspace, boolean asJson) {
    checkSchemas(workspace, asJson);
    if (workspace.definitions().isEmpty()) {
      throw new CannotProceed(
          "this command needs a ResourceGraphDefinition: "
              + (workspace.graphs().isEmpty()
                  ? "what a Composition makes is known only by running it."
                  : "a Graph has no schema."));
    }
    return workspace.apis();
  }

  public List<Problem> problems() {
    return problems;
  }

  /** On stderr, since stdout may be on its way to kubectl. A script that asked for JSON gets it. */
  public int report(Terminal terminal) {
    terminal.show(problems);
    if (asJson) {
      terminal.out().print(JsonReport.write(problems));
    }
    return Exit.BAD_INPUT;
  }
}
