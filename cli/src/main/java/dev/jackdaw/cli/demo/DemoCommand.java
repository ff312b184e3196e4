package dev.jackdaw.cli.demo;

import dev.jackdaw.cli.Exit;
import dev.jackdaw.cli.Terminal;
import dev.jackdaw.sandbox.Sandbox;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code jackdaw demo}. */
@Command(
    name = "demo",
    description = "Starts a sandbox and shows an example at work in it.",
    footer = "%nExample: jackdaw demo --exit")
public final class DemoCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Option(names = "--exit", description = "Delete the instance and end, instead of staying up.")
  boolean exit;

  public DemoCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    var stage = new Stage(terminal);
    stage.scene("Jackdaw, on a real Kubernetes control plane");
    stage.aside(LocalCluster.NO_CONTAINERS);
    try (Sandbox sandbox =
            stage.step("etcd, the API server and the controller manager are up", Sandbox::start);
        LocalCluster cluster =
            stage.step("Jackdaw's controller is running", () -> LocalCluster.on(sandbox));
        Tour tour = new Tour(stage, cluster)) {
      tour.defineTheApi();
      tour.createAnInstance();
      tour.editByHand();
      tour.switchTheIngressOn();
      if (!exit) {
        tour.handOver();
        throw cluster.awaitFailure();
      }
      tour.deleteTheInstance();
    }
    stage.scene("Every step succeeded. The sandbox is gone.");
    return Exit.OK;
  }
}
