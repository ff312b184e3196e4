package dev.jackdaw.controller.telemetry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.core.encoder.EncoderBase;
import com.google.common.base.Throwables;
import dev.jackdaw.core.document.Json;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.slf4j.event.KeyValuePair;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Lays out a log entry as zap does. Whatever text the entry holds, it is one line. */
final class ZapEncoder extends EncoderBase<ILoggingEvent> {

  /** What could end a line, steer a terminal or reorder the text on screen. */
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}]");

  private final LogSettings settings;

  ZapEncoder(LogSettings settings) {
    this.settings = settings;
  }

  @Override
  public byte[] headerBytes() {
    return new byte[0];
  }

  @Override
  public byte[] footerBytes() {
    return new byte[0];
  }

  @Override
  public byte[] encode(ILoggingEvent event) {
    return (format(event) + "\n").getBytes(UTF_8);
  }

  private String format(ILoggingEvent event) {
    JsonNode timestamp = settings.time().encode(event.getInstant());
    String level = event.getLevel().toString();
    String name = event.getLoggerName();
    String logger =
        name.startsWith(Logs.OUR_LOGGERS + ".") ? name.substring(name.lastIndexOf('.') + 1) : name;
    String message = String.valueOf(event.getFormattedMessage());
    ObjectNode fields = fieldsOf(event);
    return switch (settings.encoder()) {
      case JSON -> {
        ObjectNode line =
            Json.object()
                .put("level", level.toLowerCase(Locale.ROOT))
                .set("ts", timestamp)
                .put("logger", logger)
                .put("msg", message);
        fields.forEachEntry((key, value) -> line.set(line.has(key) ? "_" + key : key, value));
        yield escape(line.toString());
      }
      case CONSOLE ->
          String.join("\t", timestamp.asString(), level, logger, escape(message))
              + (fields.isEmpty() ? "" : "\t" + escape(fields.toString()));
    };
  }

  private ObjectNode fieldsOf(ILoggingEvent event) {
    ObjectNode fields = Json.object();
    for (KeyValuePair pair :
        requireNonNullElse(event.getKeyValuePairs(), List.<KeyValuePair>of())) {
      switch (pair.value) {
        case null -> fields.putNull(pair.key);
        case Boolean flag -> fields.put(pair.key, flag);
        case Integer number -> fields.put(pair.key, number);
        case Long number -> fields.put(pair.key, number);
        default -> fields.put(pair.key, pair.value.toString());
      }
    }
    if (event.getThrowableProxy() instanceof ThrowableProxy proxy) {
      Throwable cause = proxy.getThrowable();
      fields.put("error", cause.toString());
      if (settings
          .stackTraceLevel()
          .map(Level::convertAnSLF4JLevel)
          .filter(event.getLevel()::isGreaterOrEqual)
          .isPresent()) {
        fields.put("stacktrace", Throwables.getStackTraceAsString(cause));
      }
    }
    return fields;
  }

  private static String escape(String text) {
    return UNPRINTABLE
        .matcher(text)
        .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
  }
}
