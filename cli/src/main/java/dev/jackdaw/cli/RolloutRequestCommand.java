package dev.jackdaw.cli;

import dev.jackdaw.authoring.report.Printable;
import dev.jackdaw.cli.support.Exit;
import dev.jackdaw.cli.support.Subcommand;
import dev.jackdaw.inspect.rollout.RolloutClient;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Leaves a request on a definition, and waits for the controller to answer it. */
abstract sealed class RolloutRequestCommand extends Subcommand {
  private static final String EXIT =
      "%nThe exit status is 0 if the controller has accepted the request, 1 if the request is not possible or no controller responded in time, and 2 if the cluster could not be reached.";

  @Mixin private RolloutSubject subject = new RolloutSubject();

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "Sets how long to wait for the controller to respond. The default is 30s.")
  private Duration timeout = Duration.ofSeconds(30);

  abstract String send(RolloutClient rollout, Duration timeout);

  @Override
  public Integer call() {
    terminal.out().println(Printable.of(subject.with(terminal, rollout -> send(rollout, timeout))));
    return Exit.OK;
  }

  @Command(
      name = "pause",
      description =
          "Pauses a rollout. No more batches start, for this revision or a later one, until you resume it.",
      footer = {"%nExample: jackdaw rollout pause nginx-app", EXIT})
  static final class Pause extends RolloutRequestCommand {
    @Override
    String send(RolloutClient rollout, Duration timeout) {
      return rollout.pause(timeout);
    }
  }

  @Command(
      name = "resume",
      description = "Continues a paused rollout, or retries a revision that failed or was undone.",
      footer = {"%nExample: jackdaw rollout resume nginx-app", EXIT})
  static final class Resume extends RolloutRequestCommand {
    @Override
    String send(RolloutClient rollout, Duration timeout) {
      return rollout.resume(timeout);
    }
  }

  @Command(
      name = "undo",
      description =
          "Returns instances to an earlier revision. It does not change the definition's spec.",
      footer = {"%nExample: jackdaw rollout undo nginx-app --to-revision 2", EXIT})
  static final class Undo extends RolloutRequestCommand {
    @Option(
        names = "--to-revision",
        paramLabel = "N",
        description =
            "Returns to this revision. The default is the revision that instances are leaving, or that they last left.")
    private @Nullable Long revision;

    @Override
    String send(RolloutClient rollout, Duration timeout) {
      return rollout.undo(Optional.ofNullable(revision), timeout);
    }
  }
}
