package dev.jackdaw.cli.demo;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ObjectArrays;
import dev.jackdaw.authoring.report.Shell;
import dev.jackdaw.cli.support.CannotProceed;
import dev.jackdaw.cli.support.Exit;
import dev.jackdaw.cli.support.Terminal;
import dev.jackdaw.cli.support.Terminal.Style;
import dev.jackdaw.sandbox.Sandbox;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.ToIntBiFunction;
import java.util.stream.Stream;

/** How the demo looks: paced and animated on a terminal, and plain lines anywhere else. */
final class DemoDisplay {
  private static final String SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
  private static final String ERASE_LINE = "\r\033[K";
  private static final Duration FRAME = Duration.ofMillis(80);
  private static final Duration TIME_TO_READ = Duration.ofMillis(1200);
  private static final Duration PATIENCE = Duration.ofSeconds(90);
  private static final Duration POLL = Duration.ofMillis(50);

  private final Terminal terminal;
  private final ToIntBiFunction<Terminal, String[]> program;
  private boolean opened;
  private long clockStarted;

  DemoDisplay(Terminal terminal, ToIntBiFunction<Terminal, String[]> program) {
    this.program = program;
    this.terminal = terminal;
  }

  void scene(String title) {
    if (opened) {
      if (terminal.colour()) {
        waitFor(new CompletableFuture<>(), TIME_TO_READ);
      }
      terminal.out().println();
    }
    opened = true;
    terminal.out().println(terminal.paint(Style.BOLD, title));
    clockStarted = System.nanoTime();
  }

  void aside(String text) {
    text.lines().forEach(line -> print(terminal.paint(Style.DIM, line)));
  }

  void apply(Example example, String file, Sandbox sandbox) {
    apply(example.path(file), example.file(file), sandbox);
  }

  /** The manifests are shown as {@code source}. */
  void apply(String source, String manifests, Sandbox sandbox) {
    command(
        "kubectl apply -f " + source,
        () -> sandbox.kubectl().runWithInput(manifests, "apply", "-f", "-").orThrow());
  }

  /** Runs one of our own commands on the sandbox, and shows all that it prints. */
  void jackdaw(Sandbox sandbox, String... arguments) {
    output(command("jackdaw " + String.join(" ", arguments), () -> run(sandbox, arguments)));
  }

  private String run(Sandbox sandbox, String... arguments) {
    var printed = new StringWriter();
    var writer = new PrintWriter(printed);
    var inner =
        new Terminal(
            InputStream.nullInputStream(), writer, writer, terminal.workingDirectory(), false);
    String[] line = ObjectArrays.concat(arguments, "--kubeconfig=" + sandbox.kubeconfig());
    if (program.applyAsInt(inner, line) != Exit.OK) {
      throw new CannotProceed("the demo's command failed: " + printed);
    }
    return printed.toString();
  }

  String kubectl(Sandbox sandbox, String... arguments) {
    return command(
        "kubectl " + Stream.of(arguments).map(Shell::quote).collect(joining(" ")),
        () -> sandbox.kubectl(arguments).orThrow());
  }

  /** Shows a command, runs it and returns its output. */
  private String command(String line, Supplier<String> run) {
    print(terminal.paint(Style.DIM, "$ ") + terminal.paint(Style.CYAN, line));
    String output = run.get();
    clockStarted = System.nanoTime();
    return output;
  }

  /** A command for the user to paste. */
  void suggestion(String line) {
    print(terminal.paint(Style.CYAN, line));
  }

  void output(String text) {
    text.lines().forEach(line -> print("  " + line));
  }

  /** Does the work, then ticks off its outcome, with the time since the last command. */
  <T> T step(String outcome, Supplier<T> work) {
    var finished = new CompletableFuture<Boolean>();
    Runnable spin = () -> spinUntil(finished, outcome);
    var spinner = CompletableFuture.runAsync(spin, Thread::startVirtualThread);
    String mark = terminal.colour() ? terminal.paint(Style.RED, "✗") : "FAILED";
    try {
      T result = work.get();
      mark = terminal.colour() ? terminal.paint(Style.GREEN, "✓") : "ok";
      return result;
    } finally {
      finished.complete(true);
      spinner.join();
      double seconds = (System.nanoTime() - clockStarted) / 1e9;
      String time = terminal.paint(Style.DIM, String.format(Locale.ROOT, "%5.1f s", seconds));
      print("%s %-62s %s".formatted(mark, outcome, time));
    }
  }

  /** A step that polls until the condition holds. If it gives up, it quotes {@code state}. */
  void await(String outcome, BooleanSupplier condition, Supplier<String> state) {
    Instant deadline = Instant.now().plus(PATIENCE);
    step(
        outcome,
        () -> {
          while (!condition.getAsBoolean()) {
            if (Instant.now().isAfter(deadline)) {
              throw new CannotProceed(
                  "the demo gave up after %d s. %s".formatted(PATIENCE.toSeconds(), state.get()));
            }
            LockSupport.parkNanos(POLL.toNanos());
          }
          return true;
        });
  }

  private void spinUntil(CompletableFuture<Boolean> finished, String outcome) {
    for (int frame = 0; terminal.colour() && !finished.isDone(); frame++) {
      String glyph = String.valueOf(SPINNER.charAt(frame % SPINNER.length()));
      String line = terminal.paint(Style.YELLOW, glyph) + " " + terminal.paint(Style.DIM, outcome);
      terminal.out().append(ERASE_LINE).append("  ").append(line).flush();
      waitFor(finished, FRAME);
    }
  }

  private static void waitFor(CompletableFuture<Boolean> event, Duration atMost) {
    event.copy().completeOnTimeout(false, atMost.toMillis(), TimeUnit.MILLISECONDS).join();
  }

  private void print(String line) {
    terminal.out().println((terminal.colour() ? ERASE_LINE : "") + "  " + line);
  }
}
