package dev.jackdaw.controller.telemetry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where this process's logs go: at first to stderr, with the default settings. */
public final class Logs {
  private record Destination(PrintStream out, LogSettings settings) {}

  private static volatile Destination current =
      new Destination(new PrintStream(System.err, true, UTF_8), LogSettings.DEFAULTS);

  private Logs() {}

  public static void sendTo(OutputStream out, LogSettings settings) {
    current = new Destination(new PrintStream(out, true, UTF_8), settings);
  }

  /** Appends to a file, which stays open for the life of the process. */
  public static void sendTo(Path file, LogSettings settings) throws IOException {
    sendTo(Files.newOutputStream(file, CREATE, APPEND), settings);
  }

  static LogSettings settings() {
    return current.settings();
  }

  static void write(LogLine line) {
    Destination destination = current;
    destination.out().println(line.format(destination.settings()));
  }
}
