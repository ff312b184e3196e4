package dev.jackdaw.cli.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jackdaw.authoring.report.Printable;
import dev.jackdaw.authoring.report.TextReport;
import dev.jackdaw.authoring.workspace.Problem;
import java.io.BufferedReader;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;

/**
 * All that a command knows of the process around it, so that a test can run one in its own JVM.
 *
 * @param out for results
 * @param err for everything else
 * @param colour whether {@code out} takes escape sequences
 * @param interactive whether a person reads {@code out} and can answer on {@code in}
 */
public record Terminal(
    InputStream in,
    PrintWriter out,
    PrintWriter err,
    Path workingDirectory,
    boolean colour,
    boolean interactive) {

  /** A terminal that is not interactive. */
  public Terminal(
      InputStream in, PrintWriter out, PrintWriter err, Path workingDirectory, boolean colour) {
    this(in, out, err, workingDirectory, colour, false);
  }

  /** An ANSI text style. */
  public enum Style {
    BOLD(1),
    DIM(2),
    RED(31),
    GREEN(32),
    YELLOW(33),
    CYAN(36);

    private final int code;

    Style(int code) {
      this.code = code;
    }
  }

  public static Terminal ofThisProcess() {
    boolean interactive = isInteractive();
    return new Terminal(
        System.in,
        writer(FileDescriptor.out),
        writer(FileDescriptor.err),
        Path.of("").toAbsolutePath(),
        interactive && wantsColour(),
        interactive);
  }

  /** The text in this style, or as it is where there is no colour. */
  public String paint(Style style, String text) {
    return colour ? "\033[" + style.code + "m" + text + "\033[0m" : text;
  }

  /** Writes a result, and flushes it so that it comes before later remarks. */
  public void print(String text) {
    out.print(text);
    out.flush();
  }

  /** Shows problems on stderr. */
  public void show(List<Problem> problems) {
    err.print(new TextReport(colour).write(problems));
  }

  /** One line on stderr, whatever is in it. */
  public void remark(String text) {
    err.println(Printable.of(text));
    err.flush();
  }

  /** Asks on stderr. Anything but a yes is a no. */
  public boolean confirms(String question) {
    err.print(question + " [y/N] ");
    err.flush();
    try {
      String answer = new BufferedReader(new InputStreamReader(in, UTF_8)).readLine();
      return answer != null && answer.strip().matches("(?i)y(es)?");
    } catch (IOException e) {
      throw new CannotProceed("cannot read the answer: " + e, e);
    }
  }

  /** Writes a file, and makes its folder. */
  public void write(Path given, String text) {
    Path file = workingDirectory.resolve(given);
    try {
      Files.createDirectories(Objects.requireNonNull(file.toAbsolutePath().getParent()));
      Files.writeString(file, text);
    } catch (IOException e) {
      throw new CannotProceed("cannot write %s: %s".formatted(file, e), e);
    }
  }

  /** Clears the screen. If the output is not a terminal, prints a blank line instead. */
  public void clear() {
    print(colour ? "\033[H\033[2J" : "\n");
  }

  /** False if the command was interrupted meanwhile. */
  public boolean pause(Duration time) {
    try {
      Thread.sleep(time);
      return true;
    } catch (InterruptedException _) {
      return false;
    }
  }

  private static PrintWriter writer(FileDescriptor stream) {
    return new PrintWriter(new FileOutputStream(stream), true, UTF_8);
  }

  @SuppressWarnings("SystemConsoleNull") // From JDK 25 it is null again when redirected.
  private static boolean isInteractive() {
    Console console = System.console();
    return console != null && console.isTerminal();
  }

  private static boolean wantsColour() {
    return System.getenv().getOrDefault("NO_COLOR", "").isEmpty()
        && !"dumb".equals(System.getenv("TERM"));
  }
}
