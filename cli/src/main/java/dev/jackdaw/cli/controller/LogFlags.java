package dev.jackdaw.cli.controller;

import dev.jackdaw.cli.support.CannotProceed;
import dev.jackdaw.controller.telemetry.LogSettings;
import dev.jackdaw.controller.telemetry.LogSettings.Encoder;
import dev.jackdaw.controller.telemetry.TimeEncoding;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;
import picocli.CommandLine.Option;

/** The {@code --zap-*} flags. */
final class LogFlags {
  @Option(
      names = "--zap-devel",
      arity = "0..1",
      paramLabel = "BOOL",
      description =
          "Logs in console format at debug level, which is the default. With --zap-devel=false, logs in JSON at info level.")
  boolean development = true;

  @Option(
      names = "--zap-encoder",
      paramLabel = "FORM",
      description = "Sets the log format to console or json.")
  @Nullable Encoder encoder;

  @Option(
      names = "--zap-log-level",
      paramLabel = "LEVEL",
      description =
          "Sets the log level to debug, info, error or panic. A number from 1 up gives more detail.")
  @Nullable String level;

  @Option(
      names = "--zap-stacktrace-level",
      paramLabel = "LEVEL",
      description =
          "Logs stack traces for exceptions at this level and above. The level is info, error or panic.")
  @Nullable String stackTraceLevel;

  @Option(
      names = "--zap-time-encoding",
      paramLabel = "FORM",
      description =
          "Sets the format of log times to epoch, millis, nano, iso8601, rfc3339 (the default) or rfc3339nano.")
  TimeEncoding time = TimeEncoding.RFC3339;

  LogSettings settings() {
    return new LogSettings(
        Objects.requireNonNullElse(encoder, development ? Encoder.CONSOLE : Encoder.JSON),
        level("--zap-log-level", level, development ? Level.DEBUG : Level.INFO),
        level("--zap-stacktrace-level", stackTraceLevel, development ? Level.WARN : Level.ERROR),
        time);
  }

  private static Optional<Level> level(String flag, @Nullable String text, Level byDefault) {
    if (text == null) {
      return Optional.of(byDefault);
    }
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "panic" -> Optional.empty();
      case "error" -> Optional.of(Level.ERROR);
      case "info" -> Optional.of(Level.INFO);
      case "debug", "1" -> Optional.of(Level.DEBUG);
      case String number when number.matches("[1-9]\\d*") -> Optional.of(Level.TRACE);
      default ->
          throw new CannotProceed(
              "%s must be debug, info, error, panic or a number from 1 up, not '%s'"
                  .formatted(flag, text));
    };
  }
}
