package dev.jackdaw.cli;

import dev.jackdaw.cli.support.CannotProceed;
import dev.jackdaw.cli.support.Exit;
import dev.jackdaw.cli.support.Subcommand;
import dev.jackdaw.console.BrowserLauncher;
import dev.jackdaw.console.Console;
import dev.jackdaw.kube.rest.ApiServer;
import java.io.IOException;
import java.net.URI;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "console",
    description =
        "Serves a read-only web page of the cluster's definitions and instances on this machine, and prints its link.",
    footer = {
      "%nExample: jackdaw console --context prod -n shop",
      "%nIt runs until you stop it. The exit status is 2 if the port cannot be used or no cluster is configured."
    })
final class ConsoleCommand extends Subcommand {
  private static final int HIGHEST_PORT = 65_535;

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "Listens on this port of 127.0.0.1. The default is any free port.")
  private int port;

  @Option(names = "--no-open", description = "Prints the link without opening it in a browser.")
  private boolean printOnly;

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      description =
          "Shows this namespace first if you may not list all namespaces. The default is the namespace of the kubeconfig context.")
  private @Nullable String namespace;

  @Mixin private ClusterOptions cluster = new ClusterOptions();
  @Mixin private LimitOptions limits = new LimitOptions();

  @Override
  public Integer call() {
    if (port < 0 || port > HIGHEST_PORT) {
      throw new CannotProceed("--port must be between 0 and %s.".formatted(HIGHEST_PORT));
    }
    try (ApiServer server = cluster.connect(terminal);
        Console console = serve(server)) {
      console.readAhead();
      terminal.print(console.link() + "\n");
      terminal.remark(
          "Anyone on this machine who has the link can see what you can. Ctrl-C stops.");
      if (!printOnly) {
        open(console.link());
      }
      var _ = terminal.pause(ChronoUnit.FOREVER.getDuration());
      return Exit.OK;
    }
  }

  private Console serve(ApiServer server) {
    String home =
        namespace == null ? server.defaultNamespace() : WorkspaceOptions.namespace(namespace);
    try {
      return new Console(
          server, new Console.Options(port, home, cluster.kubeconfig(terminal), limits.limits()));
    } catch (IOException e) {
      throw new CannotProceed(
          "cannot listen on 127.0.0.1:%s: %s".formatted(port, e.getMessage()), e);
    }
  }

  private void open(URI link) {
    try {
      BrowserLauncher.open(link);
    } catch (IOException _) {
      terminal.remark("No browser could be started, so open the link yourself.");
    }
  }
}
