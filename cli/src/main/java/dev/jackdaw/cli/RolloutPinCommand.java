package dev.jackdaw.cli;

import dev.jackdaw.authoring.report.Printable;
import dev.jackdaw.cli.support.Exit;
import dev.jackdaw.cli.support.Subcommand;
import dev.jackdaw.inspect.rollout.PinClient;
import dev.jackdaw.kube.rest.ApiServer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Pins or unpins one instance. */
abstract sealed class RolloutPinCommand extends Subcommand {
  private static final String EXIT =
      "%nThe exit status is 0 on success, 1 if the request is not possible, and 2 if the cluster could not be reached.";

  @Mixin private InstanceSubject subject = new InstanceSubject();

  abstract String change(PinClient pin);

  @Override
  public Integer call() {
    try (ApiServer server = subject.connect(terminal)) {
      terminal.out().println(Printable.of(change(new PinClient(server, subject.resolve(server)))));
      return Exit.OK;
    }
  }

  @Command(
      name = "pin",
      description = "Keeps an instance at one revision. Flux and Argo CD do not undo the pin.",
      footer = {"%nExample: jackdaw rollout pin nginxapp/hello 3 -n shop", EXIT})
  static final class Pin extends RolloutPinCommand {
    @Parameters(
        index = "1",
        paramLabel = "REVISION",
        description = "Gives the number of the revision, as `rollout history` lists it.")
    private long revision;

    @Override
    String change(PinClient pin) {
      return pin.pin(revision);
    }
  }

  @Command(
      name = "unpin",
      description = "Removes an instance's pin, so that it follows the definition's rollout again.",
      footer = {"%nExample: jackdaw rollout unpin nginxapp/hello -n shop", EXIT})
  static final class Unpin extends RolloutPinCommand {
    @Override
    String change(PinClient pin) {
      return pin.unpin();
    }
  }
}
