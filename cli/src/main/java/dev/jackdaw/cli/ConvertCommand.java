package dev.jackdaw.cli;

import dev.jackdaw.authoring.convert.Conversion;
import dev.jackdaw.authoring.convert.FileConversion;
import dev.jackdaw.authoring.convert.FileConversion.Converted;
import dev.jackdaw.authoring.report.JsonReport;
import dev.jackdaw.authoring.report.Printable;
import dev.jackdaw.authoring.report.Words;
import dev.jackdaw.authoring.workspace.Inputs;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.cli.support.BadInput;
import dev.jackdaw.cli.support.CannotProceed;
import dev.jackdaw.cli.support.Exit;
import dev.jackdaw.cli.support.Subcommand;
import dev.jackdaw.core.conversion.Converter;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "convert",
    description =
        "Rewrites instance files to the newest version of their kind, and keeps their comments. With --kubeconfig or --context, the definitions may be in the cluster.",
    footer = {
      "%nExample: jackdaw convert definition.yaml instances/",
      "%nThe exit status is 0 if every instance now has the newest version, 1 if there are errors or --check finds an older version, and 2 if a path could not be read or written."
    })
final class ConvertCommand extends Subcommand {
  @Mixin private WorkspaceOptions files = new WorkspaceOptions();

  @Option(names = "--check", description = "Lists what would be converted, and writes nothing.")
  private boolean check;

  @Mixin private TextOrJson output = new TextOrJson();

  @Override
  public Integer call() {
    if (files.paths().contains(Path.of("-"))) {
      throw new CannotProceed("convert rewrites files in place, so it cannot take stdin.");
    }
    Inputs inputs = Inputs.read(files.paths(), terminal.workingDirectory(), terminal.in());
    Workspace workspace =
        files.load(files.clusterDefinitions(terminal).withDefinitionsOf(inputs), terminal);
    Conversion conversion = Conversion.of(inputs, workspace, terminal.workingDirectory());
    BadInput.check(workspace.failures(), conversion.problems(), output.isJson());

    for (FileConversion file : conversion.files()) {
      if (!check) {
        save(file);
      }
      file.instances().forEach(this::report);
    }
    List<Converted> all =
        conversion.files().stream().flatMap(file -> file.instances().stream()).toList();
    if (output.isJson()) {
      terminal.print(JsonReport.print(toJson(all)));
    }
    terminal.remark(
        all.isEmpty()
            ? "No instance has a previous version."
            : "%s %s in %s."
                .formatted(
                    check ? "Would convert" : "Converted",
                    Words.count(all.size(), "instance"),
                    Words.count(conversion.files().size(), "file")));
    return check && !all.isEmpty() ? Exit.BAD_INPUT : Exit.OK;
  }

  private void save(FileConversion file) {
    try {
      Conversion.save(file, terminal.workingDirectory());
    } catch (IOException e) {
      throw new CannotProceed(
          Printable.of("cannot write %s: %s".formatted(file.source(), e.getMessage())), e);
    }
  }

  private void report(Converted one) {
    String subject = "%s: %s %s".formatted(one.at().file(), one.from().kind(), one.name());
    if (!output.isJson()) {
      terminal.print(
          Printable.of("%s: %s to %s".formatted(subject, one.from().version(), one.to())) + "\n");
    }
    for (FieldPath field : one.notCarried()) {
      terminal.remark(
          "warning: %s: the conversion does not carry `%s` to %s, so only the annotation %s keeps its value"
              .formatted(subject, field, one.to(), Converter.DATA));
    }
  }

  private static ObjectNode toJson(List<Converted> all) {
    ObjectNode report = Json.object();
    ArrayNode instances = report.putArray("instances");
    for (Converted one : all) {
      ArrayNode notCarried =
          instances
              .addObject()
              .put("file", one.at().file())
              .put("line", one.at().line())
              .put("kind", one.from().kind())
              .put("name", one.name())
              .put("from", one.from().version())
              .put("to", one.to())
              .putArray("notCarried");
      one.notCarried().forEach(field -> notCarried.add(field.toString()));
    }
    return report;
  }
}
