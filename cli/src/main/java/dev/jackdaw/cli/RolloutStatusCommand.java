package dev.jackdaw.cli;

import dev.jackdaw.authoring.report.JsonReport;
import dev.jackdaw.authoring.report.Printable;
import dev.jackdaw.cli.support.Exit;
import dev.jackdaw.cli.support.Subcommand;
import dev.jackdaw.cli.support.Terminal;
import dev.jackdaw.inspect.Refusal;
import dev.jackdaw.inspect.rollout.RolloutView;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "status",
    description = "Prints the progress of a rollout until it ends.",
    footer = {
      "%nExample: jackdaw rollout status nginx-app --timeout 15m",
      "%nThe exit status is 0 if the rollout is complete (or, with --watch=false, still in progress), 1 if it failed, was rolled back or timed out, or the definition's spec was rejected, and 2 if the cluster could not be read."
    })
final class RolloutStatusCommand extends Subcommand {
  @Mixin private RolloutSubject subject = new RolloutSubject();

  @Option(
      names = {"-w", "--watch"},
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "BOOL",
      description =
          "Follows the rollout until it ends, which is the default. With --watch=false, prints its current state once.")
  private boolean watch = true;

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description =
          "Fails if the rollout has not ended after this time, such as 90s or 15m. By default there is no limit.")
  private Duration timeout = Duration.ZERO;

  @Option(
      names = "--revision",
      paramLabel = "N",
      description = "Fails if instances are moving to any revision other than this one.")
  private @Nullable Long revision;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description =
          "Sets the output format to text (the default) or json. The JSON has only the final result.")
  private TextOrJson.Format format = TextOrJson.Format.TEXT;

  private String shown = "";

  @Override
  public Integer call() {
    Optional<Long> awaited = Optional.ofNullable(revision);
    RolloutView view =
        subject.with(
            terminal,
            rollout ->
                watch ? rollout.follow(awaited, timeout, this::show) : rollout.status(awaited));
    conclude(view);
    if (watch && view.verdict() == RolloutView.Verdict.PENDING) {
      throw new Refusal("timed out waiting for the rollout");
    }
    return view.verdict() == RolloutView.Verdict.FAILED ? Exit.BAD_INPUT : Exit.OK;
  }

  /**
   * On a terminal the bar is redrawn in place. In a log, each change has a line. False once nobody
   * reads the output.
   */
  private boolean show(RolloutView view) {
    String line = lineOf(view);
    if (format == TextOrJson.Format.TEXT && !line.equals(shown)) {
      // Without wrapping, so that a long message cannot push the bar down the screen.
      terminal.print(terminal.colour() ? "\r\033[K\033[?7l" + line + "\033[?7h" : line + "\n");
      shown = line;
    }
    return !terminal.out().checkError();
  }

  private void conclude(RolloutView view) {
    PrintWriter out = terminal.out();
    if (format == TextOrJson.Format.JSON) {
      out.print(JsonReport.print(view.toJson()));
    } else {
      if (terminal.colour() || !lineOf(view).equals(shown)) {
        out.println((terminal.colour() ? "\r\033[K" : "") + lineOf(view));
      }
      for (var failure : view.failures()) {
        out.println(Printable.of("  %s: %s".formatted(failure.name(), failure.reason())));
      }
    }
    out.flush();
  }

  private String lineOf(RolloutView view) {
    Terminal.Style style =
        switch (view.verdict()) {
          case PENDING -> Terminal.Style.YELLOW;
          case DONE -> Terminal.Style.GREEN;
          case FAILED -> Terminal.Style.RED;
        };
    return terminal.paint(style, view.bar()) + Printable.of(view.headline());
  }
}
