package dev.jackdaw.cli;

import dev.jackdaw.authoring.composite.Composer;
import dev.jackdaw.authoring.report.Printable;
import dev.jackdaw.authoring.workspace.Composites;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.cli.controller.FunctionFlags;
import dev.jackdaw.cli.support.BadInput;
import dev.jackdaw.cli.support.CannotProceed;
import dev.jackdaw.cli.support.Terminal;
import dev.jackdaw.controller.config.FunctionSettings;
import dev.jackdaw.crossplane.pipeline.CannotCompose;
import dev.jackdaw.functionclient.Functions;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Reaches functions for a command with no cluster. It starts none, and connects only when one is
 * called.
 */
final class RunningFunctions implements AutoCloseable {
  private static final Pattern LOOPBACK =
      Pattern.compile("(dns:///)?(localhost|127(\\.[0-9]{1,3}){3}|\\[::1]):[0-9]+");

  private final Terminal terminal;
  private final FunctionSettings settings;
  private final boolean mayLeaveMachine;
  private final Functions functions;

  RunningFunctions(FunctionFlags flags, Terminal terminal) {
    this.terminal = terminal;
    settings = flags.settings(terminal.workingDirectory(), Optional.empty());
    mayLeaveMachine = flags.isInsecure() || settings.certificates().isPresent();
    functions = settings.open();
  }

  /**
   * Whether to render XRs. If the files also hold ResourceGraphDefinitions, XRs are skipped unless
   * some function has an address. Throws {@link BadInput} if XRs are wanted and have errors.
   */
  boolean areWantedBy(Workspace workspace, boolean asJson) {
    boolean areWanted =
        workspace.definitionsAndGraphs().isEmpty()
            || !settings.addresses().isEmpty()
            || !workspace.composites().developmentAddresses().isEmpty();
    if (areWanted) {
      BadInput.check(List.of(), workspace.problemsOfComposites(), asJson);
    } else if (!workspace.composites().isEmpty()) {
      terminal.remark(
          "skipped the XRDs, Compositions and XRs, because no function has an address; see --function");
    }
    return areWanted;
  }

  /** A function that does not answer ends the command, because the files are not at fault. */
  Composer composerOf(Workspace workspace) {
    return new Composer(
        workspace.composites(),
        workspace.kinds(),
        (name, request) -> {
          try {
            return functions.run(name, addressOf(name, workspace.composites()), request);
          } catch (CannotCompose e) {
            throw new CannotProceed(
                Printable.of("the function %s: %s".formatted(name, e.getMessage())), e);
          }
        });
  }

  @Override
  public void close() {
    functions.close();
  }

  private String addressOf(String name, Composites composites) {
    String address =
        settings.addresses().getOrDefault(name, composites.developmentAddresses().get(name));
    if (address == null) {
      throw new CannotCompose(
          "start it, and give its address with --function %s=HOST:PORT".formatted(name));
    }
    if (!mayLeaveMachine && !LOOPBACK.matcher(address).matches()) {
      throw new CannotCompose(
          "%s is not this machine, so give --function-tls-dir, or --insecure-functions for plaintext"
              .formatted(address));
    }
    return address;
  }
}
