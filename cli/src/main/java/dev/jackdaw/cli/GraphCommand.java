package dev.jackdaw.cli;

import dev.jackdaw.authoring.graph.Drawings;
import dev.jackdaw.authoring.graph.Levels;
import dev.jackdaw.authoring.graph.Page;
import dev.jackdaw.authoring.report.JsonReport;
import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.cli.support.BadInput;
import dev.jackdaw.cli.support.Exit;
import dev.jackdaw.cli.support.Subcommand;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "graph",
    description =
        "Prints each definition's resources in the order in which they are created, with their dependencies.",
    footer = "%nExample: jackdaw graph definition.yaml -o html > graph.html")
final class GraphCommand extends Subcommand {
  enum Format {
    TEXT,
    MERMAID,
    DOT,
    HTML,
    JSON
  }

  @Mixin private WorkspaceOptions files = new WorkspaceOptions();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "Sets the output format to text (the default), mermaid, dot, html or json.")
  private Format format = Format.TEXT;

  @Override
  public Integer call() {
    Workspace workspace = files.load(terminal);
    BadInput.checkSchemas(workspace, format == Format.JSON);
    List<Api> apis =
        workspace.graphs().isEmpty()
            ? BadInput.apisOf(workspace, format == Format.JSON)
            : workspace.apisAndGraphs();
    List<Levels> graphs = apis.stream().map(Levels::of).toList();
    var drawings = new Drawings(graphs);
    terminal.print(
        switch (format) {
          case TEXT -> drawings.text();
          case MERMAID -> drawings.mermaid();
          case DOT -> drawings.dot();
          case HTML -> Page.of(graphs);
          case JSON -> JsonReport.print(drawings.json());
        });
    return Exit.OK;
  }
}
