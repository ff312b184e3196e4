package dev.jackdaw.controller.telemetry;

import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Marker;
import org.slf4j.event.KeyValuePair;
import org.slf4j.event.Level;
import org.slf4j.event.LoggingEvent;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.spi.LoggingEventAware;

/** An SLF4J logger that keeps key-value pairs apart from the message. */
final class LineLogger extends LegacyAbstractLogger implements LoggingEventAware {
  private static final long serialVersionUID = 1;

  private final boolean isOurs;

  LineLogger(String name) {
    this.name = name;
    this.isOurs = name.startsWith("dev.jackdaw.");
  }

  /** Libraries are heard only from warnings up: below that they log tokens and request bodies. */
  private boolean writes(Level level) {
    return (isOurs || level.toInt() >= Level.WARN.toInt()) && Logs.settings().writes(level);
  }

  @Override
  public void log(LoggingEvent event) {
    write(
        event.getLevel(),
        MessageFormatter.basicArrayFormat(event.getMessage(), event.getArgumentArray()),
        Objects.requireNonNullElse(event.getKeyValuePairs(), List.of()),
        event.getThrowable());
  }

  @Override
  protected void handleNormalizedLoggingCall(
      Level level,
      @Nullable Marker marker,
      String pattern,
      Object @Nullable [] arguments,
      @Nullable Throwable cause) {
    write(level, MessageFormatter.basicArrayFormat(pattern, arguments), List.of(), cause);
  }

  private void write(
      Level level, @Nullable String message, List<KeyValuePair> pairs, @Nullable Throwable cause) {
    String logger = isOurs ? name.substring(name.lastIndexOf('.') + 1) : name;
    Logs.write(new LogLine(Instant.now(), level, logger, String.valueOf(message), pairs, cause));
  }

  @Override
  protected @Nullable String getFullyQualifiedCallerName() {
    return null;
  }

  @Override
  public boolean isTraceEnabled() {
    return writes(Level.TRACE);
  }

  @Override
  public boolean isDebugEnabled() {
    return writes(Level.DEBUG);
  }

  @Override
  public boolean isInfoEnabled() {
    return writes(Level.INFO);
  }

  @Override
  public boolean isWarnEnabled() {
    return writes(Level.WARN);
  }

  @Override
  public boolean isErrorEnabled() {
    return writes(Level.ERROR);
  }
}
