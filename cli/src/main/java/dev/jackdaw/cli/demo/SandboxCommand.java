package dev.jackdaw.cli.demo;

import dev.jackdaw.cli.controller.ControllerCommand;
import dev.jackdaw.cli.support.CannotProceed;
import dev.jackdaw.cli.support.Subcommand;
import dev.jackdaw.controller.lifecycle.CannotRun;
import dev.jackdaw.controller.lifecycle.ControllerProcess;
import dev.jackdaw.controller.lifecycle.ProcessOptions;
import dev.jackdaw.controller.telemetry.LogSettings;
import dev.jackdaw.core.schema.OwnCrds;
import dev.jackdaw.crossplane.model.CrossplaneKinds;
import dev.jackdaw.kube.rest.Connection;
import dev.jackdaw.sandbox.Sandbox;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "sandbox",
    description =
        "Runs a local Kubernetes control plane and the controller, until you press Ctrl-C.",
    showEndOfOptionsDelimiterInUsageHelp = true,
    footer = {
      "%nIt prints the path of its kubeconfig when it is ready.",
      "%nExample: jackdaw sandbox -- --prune-policy=Automatic"
    })
public final class SandboxCommand extends Subcommand {
  /** A sandbox opens no port unless it is asked to. The user's flags follow these, and so win. */
  private static final List<String> DEFAULTS =
      List.of(
          "--metrics-bind-address=0",
          "--health-probe-bind-address=0",
          "--zap-log-level=info",
          "--zap-stacktrace-level=error");

  private static final Duration POLL = Duration.ofMillis(20);

  @Parameters(
      paramLabel = "FLAG",
      description =
          "Passes these flags of `jackdaw controller` to the controller. Put `--` before the first one.")
  private List<String> flags = new ArrayList<>();

  @Override
  public Integer call() {
    var controller = new ControllerCommand(this::run);
    CommandLine parser =
        Subcommand.parser(controller, terminal).setCommandName("jackdaw controller");
    var arguments = new ArrayList<>(DEFAULTS);
    if (flags.stream().noneMatch(flag -> flag.matches("--?webhook-(url|service)(=.*)?"))) {
      arguments.add("--webhook-bind-address=127.0.0.1:0");
    }
    arguments.addAll(flags);
    parser.parseArgs(arguments.toArray(String[]::new));
    return controller.call();
  }

  /** Ends only by failing, because a signal ends the whole JVM. */
  private void run(ProcessOptions options, LogSettings logs) {
    Connection given = options.connection();
    if (given.kubeconfig().isPresent() || given.context().isPresent()) {
      throw new CannotProceed(
          "a sandbox's controller always uses the sandbox, so leave out --kubeconfig and --context.");
    }
    terminal.err().println("Starting a sandbox. " + LocalCluster.NO_CONTAINERS);
    try (Sandbox sandbox = Sandbox.start()) {
      Path log = LocalCluster.startLog(sandbox, logs);
      sandbox.install(OwnCrds.yaml());
      if (options.settings().crossplane().isPresent()) {
        CrossplaneKinds.crds().forEach(crd -> sandbox.install(crd.toString()));
      }
      var controller = new ControllerProcess(pointedAt(sandbox, options));
      CompletableFuture<RuntimeException> failure = start(controller);
      var _ = sandbox.failure().thenApply(why -> failure.complete(new CannotProceed(why)));
      while (!controller.isReady() && !failure.isDone()) {
        if (!terminal.pause(POLL)) {
          throw new CannotProceed("interrupted while the controller was starting.");
        }
      }
      if (!failure.isDone()) {
        announce(sandbox, log);
      }
      throw failure.join();
    }
  }

  private static ProcessOptions pointedAt(Sandbox sandbox, ProcessOptions options) {
    Connection given = options.connection();
    return options.withConnection(
        new Connection(
            Optional.of(sandbox.kubeconfig()),
            Optional.empty(),
            given.userAgent(),
            given.maxInFlight()));
  }

  /** The result is what stopped the controller. */
  private static CompletableFuture<RuntimeException> start(ControllerProcess controller) {
    var failure = new CompletableFuture<RuntimeException>();
    Thread.ofPlatform()
        .daemon()
        .name("controller")
        .uncaughtExceptionHandler((_, bug) -> failure.complete(new IllegalStateException(bug)))
        .start(
            () -> {
              try {
                controller.run();
              } catch (CannotRun e) {
                failure.complete(new CannotProceed(String.valueOf(e.getMessage()), e));
              }
            });
    return failure;
  }

  private void announce(Sandbox sandbox, Path log) {
    PrintWriter err = terminal.err();
    err.println("Ready. In another terminal:\n");
    LocalCluster.shellSetUp(sandbox).forEach(line -> err.println("  " + line));
    err.println("\nThe controller logs to " + log);
    err.println("Ctrl-C stops the sandbox and removes its data. Its kubeconfig is:");
    terminal.out().println(sandbox.kubeconfig());
  }
}
