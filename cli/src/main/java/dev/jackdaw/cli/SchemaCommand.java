package dev.jackdaw.cli;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.jackdaw.authoring.report.JsonReport;
import dev.jackdaw.authoring.schema.JsonSchema;
import dev.jackdaw.authoring.schema.KindFormats;
import dev.jackdaw.authoring.schema.Reference;
import dev.jackdaw.authoring.schema.Starter;
import dev.jackdaw.authoring.test.TestFormat;
import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.cli.support.BadInput;
import dev.jackdaw.cli.support.CannotProceed;
import dev.jackdaw.cli.support.Exit;
import dev.jackdaw.cli.support.Subcommand;
import dev.jackdaw.gate.policy.GateFileFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "schema",
    description =
        "Prints the CRD that a definition generates, or describes the same API in another format.",
    modelTransformer = SchemaCommand.OptionalPaths.class,
    footer = "%nExample: jackdaw schema definition.yaml -o instance > instance.yaml")
final class SchemaCommand extends Subcommand {
  enum Format {
    CRD,
    JSON,
    JSONSCHEMA,
    INSTANCE,
    MARKDOWN
  }

  enum FileFormat {
    DEFINITION,
    GRAPH,
    TEST,
    POLICY
  }

  /** Other commands require the paths, but {@code --of} reads no file. */
  static final class OptionalPaths implements IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec command) {
      PositionalParamSpec paths = command.positionalParameters().getFirst();
      return command
          .remove(paths)
          .addPositional(paths.toBuilder().arity("0..*").required(false).build());
    }
  }

  @Mixin private WorkspaceOptions files = new WorkspaceOptions();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description =
          "Sets the output format. Use crd (the default) for the CRD as YAML, json for the CRD as JSON, jsonschema for a schema that editors can use, instance for a commented instance to start from, or markdown for a reference page.")
  private @Nullable Format output;

  @Option(
      names = "--of",
      paramLabel = "FILES",
      description =
          "Prints the JSON Schema of one of Jackdaw's own file formats instead, for an editor. Use definition, graph, test or policy, and give no PATH.")
  private @Nullable FileFormat of;

  @Override
  public Integer call() {
    terminal.print(of == null ? ofApis(requireNonNullElse(output, Format.CRD)) : ofFiles(of));
    return Exit.OK;
  }

  private String ofFiles(FileFormat format) {
    if (!files.allPaths().isEmpty()
        || files.namesCluster()
        || (output != null && output != Format.JSONSCHEMA)) {
      throw new CannotProceed(
          "--of always prints a JSON Schema, and reads no file or cluster. Leave out the other arguments.");
    }
    return JsonReport.print(
        switch (format) {
          case DEFINITION -> JsonSchema.of("ResourceGraphDefinition", KindFormats.DEFINITION);
          case GRAPH -> JsonSchema.of("Graph", KindFormats.GRAPH);
          case TEST -> JsonSchema.of("Jackdaw test", TestFormat.SCHEMA);
          case POLICY -> JsonSchema.of("Jackdaw policy", GateFileFormat.POLICY.schema());
        });
  }

  private String ofApis(Format format) {
    if (files.paths().isEmpty()) {
      throw new CannotProceed("give the PATH of a definition, or name a file format with --of.");
    }
    List<Api> apis = BadInput.apisOf(files.load(terminal), format == Format.JSON);
    List<ObjectNode> crds = apis.stream().map(Api::crd).toList();
    return switch (format) {
      case CRD -> Manifests.yaml(crds);
      case JSON -> Manifests.json(crds);
      case JSONSCHEMA -> JsonReport.print(JsonSchema.of(apis));
      case INSTANCE -> apis.stream().map(Starter::of).collect(joining("---\n"));
      case MARKDOWN -> apis.stream().map(Reference::of).collect(joining("\n"));
    };
  }
}
