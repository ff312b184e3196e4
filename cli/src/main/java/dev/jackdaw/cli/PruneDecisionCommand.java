package dev.jackdaw.cli;

import dev.jackdaw.cli.support.Exit;
import dev.jackdaw.cli.support.Subcommand;
import dev.jackdaw.inspect.prune.ApiDefinition;
import dev.jackdaw.inspect.prune.Pending;
import dev.jackdaw.inspect.prune.PendingFinder;
import dev.jackdaw.inspect.prune.PruneDecision;
import dev.jackdaw.inspect.prune.PruneReport;
import dev.jackdaw.kube.rest.ApiServer;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Decides about the objects that are held now, or else about leftovers, and about no others. */
abstract sealed class PruneDecisionCommand extends Subcommand {
  private static final String EXIT =
      "%nThe exit status is 0 if the controller has accepted the decision, or nothing was waiting. It is 1 if there is no such definition or instance, you answered no, an object was skipped, or no controller responded in time. It is 2 if the cluster could not be reached or refused a request.";

  private final PruneDecision.Choice choice;

  @Parameters(
      paramLabel = "DEFINITION",
      description =
          "Names a ResourceGraphDefinition, a Crossplane CompositeResourceDefinition (XRD), or a Graph as graph/NAME.")
  private String name = "";

  @Mixin private PruneOptions options = new PruneOptions();

  @Option(
      names = "--leftovers",
      description =
          "Acts on leftover objects, which no instance manages any more, instead of the objects that are waiting for approval.")
  private boolean leftovers;

  @Option(
      names = {"-y", "--yes"},
      description = "Does not ask for confirmation.")
  private boolean yes;

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "Sets how long to wait for the controller to respond. The default is 30s.")
  private Duration timeout = Duration.ofSeconds(30);

  private int status = Exit.OK;

  private PruneDecisionCommand(PruneDecision.Choice choice) {
    this.choice = choice;
  }

  @Override
  public Integer call() {
    try (ApiServer server = options.cluster.connect(terminal)) {
      PendingFinder finder = options.finderIn(server);
      var decision = new PruneDecision(server, finder, ApiDefinition.called(name, server), choice);
      List<? extends Pending> decided =
          leftovers
              ? confirm(decision.selectLeftovers(), decision::decideLeftovers)
              : confirm(decision.selectHeld(), held -> decision.decideHeld(held, timeout));
      if (options.output.isJson()) {
        options.print(new PruneReport(decided, finder.unlisted()), false, terminal);
      }
      return Math.max(status, PruneOptions.reportGaps(finder, terminal));
    }
  }

  /** Shows the selection and, unless the user declines, returns the objects that were acted on. */
  private <T extends Pending> List<T> confirm(
      PruneDecision.Result<T> selection, Function<List<T>, PruneDecision.Result<T>> act) {
    selection.notices().forEach(this::print);
    if (selection.objects().isEmpty()) {
      return List.of();
    }
    var report = new PruneReport(selection.objects(), 0);
    boolean asks = terminal.interactive() && !yes;
    if (!options.output.isJson()) {
      options.print(report, false, terminal);
    } else if (asks) {
      report.lines(false).forEach(terminal::remark);
    }
    if (asks && !terminal.confirms(question())) {
      print(new PruneDecision.Notice(PruneDecision.Severity.SKIPPED, "nothing was changed"));
      return List.of();
    }
    PruneDecision.Result<T> result = act.apply(selection.objects());
    result.notices().forEach(this::print);
    return result.objects();
  }

  private String question() {
    return switch (choice) {
      case APPROVE -> leftovers ? "Delete these?" : "Approve these?";
      case RELEASE -> "Keep these for good?";
    };
  }

  private void print(PruneDecision.Notice notice) {
    int exit =
        switch (notice.severity()) {
          case NOTE -> Exit.OK;
          case SKIPPED -> Exit.BAD_INPUT;
          case FAILED -> Exit.FAILED;
        };
    terminal.remark((exit == Exit.OK ? "" : "jackdaw: ") + notice.text());
    status = Math.max(status, exit);
  }

  @Command(
      name = "approve",
      description =
          "Allows the controller to delete, replace or overwrite the objects that are now waiting for approval.",
      footer = {"%nExample: jackdaw prune approve store --instance orders -n shop", EXIT})
  static final class Approve extends PruneDecisionCommand {
    Approve() {
      super(PruneDecision.Choice.APPROVE);
    }
  }

  @Command(
      name = "release",
      description =
          "Keeps the objects that are now waiting for approval permanently, as `deletionPolicy: Orphan` does.",
      footer = {"%nExample: jackdaw prune release store --instance orders -n shop", EXIT})
  static final class Release extends PruneDecisionCommand {
    Release() {
      super(PruneDecision.Choice.RELEASE);
    }
  }
}
