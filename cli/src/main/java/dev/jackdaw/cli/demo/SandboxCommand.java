package dev.jackdaw.cli.demo;

import dev.jackdaw.cli.support.Subcommand;
import dev.jackdaw.sandbox.Sandbox;
import java.io.PrintWriter;
import picocli.CommandLine.Command;

@Command(
    name = "sandbox",
    description =
        "Runs a local Kubernetes control plane and the controller, until you press Ctrl-C.",
    footer = {
      "%nIt prints the path of its kubeconfig when it is ready.",
      "%nExample: jackdaw sandbox"
    })
public final class SandboxCommand extends Subcommand {
  @Override
  public Integer call() {
    PrintWriter err = terminal.err();
    err.println("Starting a sandbox. " + LocalCluster.NO_CONTAINERS);
    try (Sandbox sandbox = Sandbox.start();
        LocalCluster cluster = LocalCluster.on(sandbox)) {
      err.println("Ready. In another terminal:\n");
      cluster.shellSetUp().forEach(line -> err.println("  " + line));
      err.println("\nThe controller logs to " + cluster.log());
      err.println("Ctrl-C stops the sandbox and removes its data. Its kubeconfig is:");
      terminal.out().println(sandbox.kubeconfig());
      throw cluster.awaitFailure();
    }
  }
}
