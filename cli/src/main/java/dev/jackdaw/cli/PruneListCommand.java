package dev.jackdaw.cli;

import dev.jackdaw.cli.support.Subcommand;
import dev.jackdaw.inspect.prune.ApiDefinition;
import dev.jackdaw.inspect.prune.PendingFinder;
import dev.jackdaw.inspect.prune.PruneReport;
import dev.jackdaw.kube.rest.ApiServer;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "list",
    description =
        "Lists the objects whose deletion is waiting for approval, and leftover objects that no instance manages any more. It shows the instance and the cause for each.",
    footer = {
      "%nExample: jackdaw prune list store -n shop",
      "%nThe exit status is 0 whether or not any objects were found, 1 if there is no such definition, and 2 if the cluster or one of the kinds could not be read."
    })
final class PruneListCommand extends Subcommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "DEFINITION",
      description =
          "Names a ResourceGraphDefinition, a Crossplane CompositeResourceDefinition (XRD), or a Graph as graph/NAME. The default is all of them.")
  private @Nullable String name;

  @Mixin private PruneOptions options = new PruneOptions();

  @Override
  public Integer call() {
    try (ApiServer server = options.cluster.connect(terminal)) {
      PendingFinder finder = options.finderIn(server);
      PruneReport report =
          name == null
              ? finder.listAll()
              : finder.list(List.of(ApiDefinition.called(name, server)));
      options.print(report, true, terminal);
      terminal.remark(report.summary());
      return PruneOptions.reportGaps(finder, terminal);
    }
  }
}
