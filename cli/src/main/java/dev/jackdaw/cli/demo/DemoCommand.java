package dev.jackdaw.cli.demo;

import dev.jackdaw.cli.support.CannotProceed;
import dev.jackdaw.cli.support.Exit;
import dev.jackdaw.cli.support.Subcommand;
import dev.jackdaw.cli.support.Terminal;
import dev.jackdaw.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntBiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "demo",
    description = "Starts a local Kubernetes control plane, and shows an example running in it.",
    footer = "%nExample: jackdaw demo order-service --crds vendor/crds/ --exit")
public final class DemoCommand extends Subcommand {
  private final ToIntBiFunction<Terminal, String[]> program;

  @Parameters(
      arity = "0..1",
      paramLabel = "NAME",
      completionCandidates = Example.Names.class,
      description =
          "Runs this example by following the steps of its first test, which stand in for the operators that a real cluster would have. The examples are ${COMPLETION-CANDIDATES}. The default is a guided tour.")
  private @Nullable String name;

  @Option(
      names = "--crds",
      paramLabel = "PATH",
      description =
          "Reads the CRDs that the example uses from this file or folder. You can repeat this option.")
  private List<Path> crds = new ArrayList<>();

  @Option(
      names = "--exit",
      description =
          "Deletes the instance and exits at the end, instead of leaving the control plane running.")
  boolean exit;

  /** The demo runs other commands through {@code program}, which returns their exit status. */
  public DemoCommand(ToIntBiFunction<Terminal, String[]> program) {
    this.program = program;
  }

  @Override
  public Integer call() {
    if (name == null && !crds.isEmpty()) {
      throw new CannotProceed("--crds needs an example's NAME.");
    }
    Script script = name == null ? null : Script.of(Example.named(name), crds, terminal);
    var display = new DemoDisplay(terminal, program);
    display.scene("Jackdaw, on a real Kubernetes control plane");
    display.aside(LocalCluster.NO_CONTAINERS);
    try (Sandbox sandbox =
        display.step("etcd, the API server and the controller manager are up", Sandbox::start)) {
      if (script == null) {
        tour(sandbox, display);
      } else {
        play(script, sandbox, display);
      }
    }
    display.scene("Every step succeeded. The sandbox is gone.");
    return Exit.OK;
  }

  private void play(Script script, Sandbox sandbox, DemoDisplay display) {
    try (LocalCluster cluster =
            display.step(
                "Jackdaw's controller is running, with only the example's role",
                () -> LocalCluster.confinedTo(script.role(), sandbox));
        ExamplePlayer player = new ExamplePlayer(script, sandbox, display)) {
      player.play();
      if (!exit) {
        cluster.handOver(display, player.suggestions());
        throw cluster.awaitFailure();
      }
      player.deleteTheInstance();
    }
  }

  private void tour(Sandbox sandbox, DemoDisplay display) {
    try (LocalCluster cluster =
        display.step("Jackdaw's controller is running", () -> LocalCluster.on(sandbox))) {
      var tour = new Tour(display, cluster);
      tour.defineTheApi();
      tour.createAnInstance();
      tour.editByHand();
      tour.switchTheIngressOn();
      tour.makeABadEdit();
      if (!exit) {
        tour.handOver();
        throw cluster.awaitFailure();
      }
      tour.deleteTheInstance();
    }
  }
}
