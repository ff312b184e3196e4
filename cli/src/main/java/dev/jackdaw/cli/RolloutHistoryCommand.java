package dev.jackdaw.cli;

import dev.jackdaw.authoring.report.JsonReport;
import dev.jackdaw.cli.support.Exit;
import dev.jackdaw.cli.support.Subcommand;
import dev.jackdaw.inspect.rollout.HistoryView;
import dev.jackdaw.inspect.rollout.RolloutClient;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "history",
    description =
        "Lists a definition's revisions, with what each one changed and how many instances run it.",
    footer = {
      "%nExample: jackdaw rollout history nginx-app --revision 2",
      "%nThe exit status is 0 on success, 1 if there is no such definition or revision, and 2 if the cluster could not be read."
    })
final class RolloutHistoryCommand extends Subcommand {
  @Mixin private RolloutSubject subject = new RolloutSubject();

  @Option(
      names = "--revision",
      paramLabel = "N",
      description = "Prints the definition as it was at this revision.")
  private @Nullable Long revision;

  @Mixin private TextOrJson output = new TextOrJson();

  @Override
  public Integer call() {
    terminal.print(subject.<String>with(terminal, this::text));
    return Exit.OK;
  }

  private String text(RolloutClient rollout) {
    if (revision != null) {
      ObjectNode snapshot = rollout.snapshot(revision);
      return output.isJson() ? JsonReport.print(snapshot) : Manifests.yaml(List.of(snapshot));
    }
    HistoryView history = rollout.history();
    return output.isJson() ? JsonReport.print(history.toJson()) : history.table();
  }
}
