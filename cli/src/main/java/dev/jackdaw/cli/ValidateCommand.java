package dev.jackdaw.cli;

import dev.jackdaw.authoring.lint.CompositionRules;
import dev.jackdaw.authoring.lint.DeprecatedVersions;
import dev.jackdaw.authoring.lint.Linter;
import dev.jackdaw.authoring.report.JsonReport;
import dev.jackdaw.authoring.report.SarifReport;
import dev.jackdaw.authoring.report.TextReport;
import dev.jackdaw.authoring.report.Words;
import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.authoring.workspace.ServedInstances;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.cli.support.Exit;
import dev.jackdaw.cli.support.Subcommand;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.rest.ApiServer;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "validate",
    description =
        "Checks definitions for errors, and checks instances against their definitions. With --kubeconfig or --context, those definitions may be in the cluster.",
    footer = {
      "%nExample: jackdaw validate apis/ --crds vendor/crds/",
      "%nThe exit status is 0 if there are no errors, 1 if there are errors, and 2 if a path or the cluster could not be read."
    })
sealed class ValidateCommand extends Subcommand permits LintCommand {
  enum Format {
    TEXT,
    JSON,
    SARIF
  }

  @Mixin private WorkspaceOptions files = new WorkspaceOptions();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "Sets the output format to text (the default), json or sarif.")
  private Format format = Format.TEXT;

  @Mixin private Checks checks = new Checks();

  @Override
  public Integer call() {
    if (!files.namesCluster()) {
      return report(files.loadWithoutWarnings(terminal), ServedInstances.NONE);
    }
    try (ApiServer server = files.connect(terminal)) {
      var discovery = new Discovery(server);
      Workspace workspace = files.loadWithoutWarnings(terminal, discovery);
      return report(workspace, new ClusterInstances(server, discovery, terminal).in(workspace));
    }
  }

  private int report(Workspace workspace, ServedInstances served) {
    List<Problem> problems = checks.problems(workspace, served, findingsIn(workspace));
    terminal.print(
        switch (format) {
          case TEXT -> new TextReport(terminal.colour()).write(problems);
          case JSON -> JsonReport.write(problems);
          case SARIF -> SarifReport.write(problems);
        });

    workspace.failures().forEach(why -> terminal.remark("jackdaw: " + why));
    if (!workspace.definitionsAndGraphs().isEmpty()
        || !workspace.composites().isEmpty()
        || served.count() > 0) {
      terminal.err().println(summary(workspace, served.count(), problems));
    }
    if (!workspace.failures().isEmpty()) {
      return Exit.FAILED;
    }
    return problems.stream().anyMatch(this::failsOn) ? Exit.BAD_INPUT : Exit.OK;
  }

  List<Problem> findingsIn(Workspace workspace) {
    return Stream.of(
            CompositionRules.check(workspace),
            Linter.uncheckedKinds(workspace),
            DeprecatedVersions.in(workspace))
        .flatMap(List::stream)
        .toList();
  }

  boolean failsOn(Problem problem) {
    return !problem.code().isWarning();
  }

  private static String summary(Workspace workspace, int served, List<Problem> problems) {
    long warnings = problems.stream().filter(problem -> problem.code().isWarning()).count();
    long errors = problems.size() - warnings;
    int graphs = workspace.graphs().size();
    int compositions = workspace.composites().compositions().size();
    return "%s%s in %s and %s%s."
        .formatted(
            errors == 0 ? "No errors" : Words.count(errors, "error"),
            warnings == 0 ? "" : ", and " + Words.count(warnings, "warning") + ",",
            Words.count(
                    workspace.definitions().size() + workspace.composites().xrds().size(),
                    "definition")
                + (graphs == 0 ? "" : ", " + Words.count(graphs, "Graph"))
                + (compositions == 0 ? "" : ", " + Words.count(compositions, "Composition")),
            Words.count(workspace.instances().size() + workspace.xrs().size() + served, "instance"),
            skipped(workspace.others().size() - served));
  }

  private static String skipped(int documents) {
    String what =
        documents == 1
            ? "is not a definition, an instance or a CRD"
            : "are not definitions, instances or CRDs";
    return documents == 0
        ? ""
        : "; skipped %s that %s".formatted(Words.count(documents, "document"), what);
  }
}
