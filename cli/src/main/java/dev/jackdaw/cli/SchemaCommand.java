package dev.jackdaw.cli;

import static java.util.stream.Collectors.joining;

import dev.jackdaw.authoring.report.JsonReport;
import dev.jackdaw.authoring.schema.JsonSchema;
import dev.jackdaw.authoring.schema.Reference;
import dev.jackdaw.authoring.schema.Starter;
import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.cli.support.BadInput;
import dev.jackdaw.cli.support.Exit;
import dev.jackdaw.cli.support.Subcommand;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "schema",
    description =
        "Prints the CRD that a definition generates, or describes the same API in another format.",
    footer = "%nExample: jackdaw schema definition.yaml -o instance > instance.yaml")
final class SchemaCommand extends Subcommand {
  enum Format {
    CRD,
    JSON,
    JSONSCHEMA,
    INSTANCE,
    MARKDOWN
  }

  @Mixin private WorkspaceOptions files = new WorkspaceOptions();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description =
          "Sets the output format. Use crd (the default) for the CRD as YAML, json for the CRD as JSON, jsonschema for a schema that editors can use, instance for a commented instance to start from, or markdown for a reference page.")
  private Format format = Format.CRD;

  @Override
  public Integer call() {
    List<Api> apis = BadInput.apisOf(files.load(terminal), format == Format.JSON);
    List<ObjectNode> crds = apis.stream().map(Api::crd).toList();
    terminal.print(
        switch (format) {
          case CRD -> Manifests.yaml(crds);
          case JSON -> Manifests.json(crds);
          case JSONSCHEMA -> JsonReport.print(JsonSchema.of(apis));
          case INSTANCE -> apis.stream().map(Starter::of).collect(joining("---\n"));
          case MARKDOWN -> apis.stream().map(Reference::of).collect(joining("\n"));
        });
    return Exit.OK;
  }
}
