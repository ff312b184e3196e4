package dev.jackdaw.cli;

import dev.jackdaw.authoring.report.Printable;
import dev.jackdaw.authoring.report.Words;
import dev.jackdaw.cli.support.CannotProceed;
import dev.jackdaw.cli.support.Exit;
import dev.jackdaw.cli.support.Subcommand;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.gate.calibration.Calibrator;
import dev.jackdaw.gate.judge.ChangeSet;
import dev.jackdaw.gate.judge.PastChanges;
import dev.jackdaw.gate.model.Model;
import dev.jackdaw.gate.policy.GateFileFormat;
import dev.jackdaw.gate.policy.Policy;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "gate calibrate",
    description =
        "Chooses the thresholds for a policy's model from changes that you have labelled. It uses half of the changes to choose them, and the other half to measure them.",
    footer = "%nExample: jackdaw gate calibrate --policy policy.yaml --changes changes.yaml apis/")
final class GateCalibrateCommand extends Subcommand {
  @Mixin private GateOptions options = new GateOptions();
  @Mixin private ModelOptions models = new ModelOptions();

  @Option(
      names = "--changes",
      paramLabel = "FILE",
      required = true,
      description = "Reads the labelled changes from this file.")
  private Path changes = Path.of("");

  @Override
  public Integer call() {
    Document document = options.policy(terminal);
    ChangeSet changeSet = options.validChangeSet(terminal);
    Policy policy = Policy.of(document, changeSet.newer());
    if (policy.questions().isEmpty()) {
      throw new CannotProceed("the policy has no question, and so no threshold.");
    }
    Document past =
        GateFileFormat.CHANGES.check(
            changes.toString(), WorkspaceOptions.reading(changes, terminal));
    List<Calibrator.Labelled> labelled = PastChanges.in(past, policy, changeSet);
    Calibrator result;
    try (Model model = models.open(document)) {
      terminal.remark("Asking about %s...".formatted(Words.count(labelled.size(), "change")));
      result =
          Calibrator.run(
              model, policy.questions(), labelled, Json.text(past.root().path("labelledBy")));
    }
    result.report().forEach(line -> terminal.out().println(Printable.of(line)));
    Path file = models.calibrationFile(options.policyFile());
    Path plot = ModelOptions.withEnding(file, ".svg");
    terminal.write(file, "# Written by `jackdaw gate calibrate`.\n" + Yaml.write(result.file()));
    terminal.write(plot, result.svg());
    terminal.remark("Wrote %s and %s".formatted(file, plot));
    return Exit.OK;
  }
}
