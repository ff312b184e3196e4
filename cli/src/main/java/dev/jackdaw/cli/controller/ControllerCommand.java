package dev.jackdaw.cli.controller;

import dev.jackdaw.cli.support.CannotProceed;
import dev.jackdaw.cli.support.Exit;
import dev.jackdaw.cli.support.GoFlags;
import dev.jackdaw.cli.support.Subcommand;
import dev.jackdaw.controller.lifecycle.CannotRun;
import dev.jackdaw.controller.lifecycle.ControllerProcess;
import dev.jackdaw.controller.lifecycle.ProcessOptions;
import dev.jackdaw.controller.telemetry.LogSettings;
import dev.jackdaw.controller.telemetry.Logs;
import java.util.Optional;
import java.util.function.BiConsumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "controller",
    description = "Runs the controller against a cluster.",
    footer = {
      "%nThe controller accepts kro's other flags, but they have no effect. See docs/reference/controller.md.",
      "%nExample: jackdaw controller --leader-elect --leader-election-namespace kro-system"
    },
    abbreviateSynopsis = true,
    sortOptions = false,
    preprocessor = GoFlags.class)
public final class ControllerCommand extends Subcommand {
  @Mixin ProcessFlags process = new ProcessFlags();
  @Mixin ReconcileFlags reconcile = new ReconcileFlags();
  @Mixin WebhookFlags webhook = new WebhookFlags();
  @Mixin LogFlags logs = new LogFlags();
  @Mixin InertFlags inert = new InertFlags();

  @Option(
      names = "--feature-gates",
      paramLabel = "GATES",
      description =
          "Turns optional features on or off. Separate them with commas. For example, InstanceConditionMetrics=true exports a metric for each condition.")
  String featureGates = "";

  private final BiConsumer<ProcessOptions, LogSettings> runner;

  public ControllerCommand() {
    this(ControllerCommand::runAlone);
  }

  /** For a command that takes the same flags, and runs the controller in its own way. */
  public ControllerCommand(BiConsumer<ProcessOptions, LogSettings> runner) {
    this.runner = runner;
  }

  @Override
  public Integer call() {
    FeatureGates gates;
    try {
      gates = FeatureGates.parse(featureGates);
    } catch (IllegalArgumentException e) {
      terminal.err().println("jackdaw: " + e.getMessage());
      return Exit.BAD_INPUT;
    }
    ProcessOptions options;
    try {
      options = options(gates);
    } catch (IllegalArgumentException e) {
      throw new CannotProceed(String.valueOf(e.getMessage()), e);
    }
    runner.accept(options, logs.settings());
    return Exit.OK;
  }

  private static void runAlone(ProcessOptions options, LogSettings logs) {
    Logs.sendTo(System.err, logs);
    HeapKeeper.start();
    runUntilSignalled(new ControllerProcess(options));
  }

  ProcessOptions options(FeatureGates gates) {
    Optional<String> version =
        Optional.ofNullable(getClass().getPackage()).map(Package::getImplementationVersion);
    return process.options(
        terminal.workingDirectory(),
        "jackdaw/" + version.orElse("unpackaged"),
        webhook.settings(terminal.workingDirectory()),
        reconcile.settings(gates, terminal.workingDirectory()));
  }

  private static void runUntilSignalled(ControllerProcess controller) {
    Runtime runtime = Runtime.getRuntime();
    // Left to itself, the JVM would report a clean stop on SIGTERM as status 143.
    var onSignal = new Thread(() -> runtime.halt(controller.stop() ? Exit.OK : Exit.FAILED));
    runtime.addShutdownHook(onSignal);
    try {
      controller.run();
    } catch (CannotRun e) {
      throw new CannotProceed(String.valueOf(e.getMessage()), e);
    } finally {
      try {
        runtime.removeShutdownHook(onSignal);
      } catch (IllegalStateException _) {
        // The hook is running, and will set the status.
      }
    }
  }
}
