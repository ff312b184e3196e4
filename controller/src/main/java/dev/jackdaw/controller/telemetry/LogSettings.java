package dev.jackdaw.controller.telemetry;

import java.util.Optional;
import org.slf4j.event.Level;

/**
 * What is logged, and how.
 *
 * @param level the least severe level that is written; empty to write nothing
 * @param stackTraceLevel from this level up an exception comes with its stack; empty for never
 */
public record LogSettings(
    Encoder encoder, Optional<Level> level, Optional<Level> stackTraceLevel, TimeEncoding time) {
  public static final LogSettings DEFAULTS =
      new LogSettings(
          Encoder.CONSOLE, Optional.of(Level.INFO), Optional.of(Level.ERROR), TimeEncoding.RFC3339);

  public enum Encoder {
    CONSOLE,
    JSON
  }
}
