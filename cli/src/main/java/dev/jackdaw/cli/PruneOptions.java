package dev.jackdaw.cli;

import dev.jackdaw.authoring.report.JsonReport;
import dev.jackdaw.cli.support.CannotProceed;
import dev.jackdaw.cli.support.Exit;
import dev.jackdaw.cli.support.Terminal;
import dev.jackdaw.inspect.prune.PendingFinder;
import dev.jackdaw.inspect.prune.PruneReport;
import dev.jackdaw.kube.rest.ApiServer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The arguments that the prune commands share. */
final class PruneOptions {
  @Mixin ClusterOptions cluster = new ClusterOptions();

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      description = "Looks only at the instances in this namespace. The default is all namespaces.")
  private @Nullable String namespace;

  @Option(
      names = "--instance",
      paramLabel = "NAME",
      description =
          "Looks only at the instances or Crossplane composite resources (XRs) that have this name.")
  private @Nullable String instance;

  @Mixin TextOrJson output = new TextOrJson();

  /**
   * Refuses an empty value, such as an unset shell variable, so that it cannot select everything.
   */
  PendingFinder finderIn(ApiServer server) {
    if (instance != null && instance.isBlank()) {
      throw new CannotProceed("--instance needs a name.");
    }
    return new PendingFinder(
        server,
        namespace == null ? "" : WorkspaceOptions.namespace(namespace),
        Objects.requireNonNullElse(instance, ""));
  }

  void print(PruneReport report, boolean withApprovals, Terminal terminal) {
    if (output.isJson()) {
      terminal.print(JsonReport.print(report.json()));
    } else {
      for (String line : report.lines(withApprovals)) {
        terminal
            .out()
            .println(line.startsWith(" ") ? line : terminal.paint(Terminal.Style.BOLD, line));
      }
    }
    terminal.out().flush();
  }

  /** Names the kinds that could not be listed, and returns the exit status. */
  static int reportGaps(PendingFinder finder, Terminal terminal) {
    finder.gaps().forEach(gap -> terminal.remark("jackdaw: there may be more: " + gap));
    return finder.gaps().isEmpty() ? Exit.OK : Exit.FAILED;
  }
}
