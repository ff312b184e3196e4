package dev.jackdaw.controller.telemetry;

import static java.time.temporal.ChronoUnit.SECONDS;

import dev.jackdaw.core.document.Json;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import tools.jackson.databind.JsonNode;

/** The forms that a log line's time can take, under zap's names. Always UTC. */
public enum TimeEncoding {
  EPOCH,
  MILLIS,
  NANO,
  ISO8601,
  RFC3339,
  RFC3339NANO;

  private static final DateTimeFormatter WITH_MILLIS =
      new DateTimeFormatterBuilder().appendInstant(3).toFormatter();

  JsonNode encode(Instant time) {
    long nanos = time.getEpochSecond() * 1_000_000_000 + time.getNano();
    return switch (this) {
      case EPOCH -> Json.NODES.numberNode(BigDecimal.valueOf(nanos, 9));
      case MILLIS -> Json.NODES.numberNode(BigDecimal.valueOf(nanos, 6));
      case NANO -> Json.NODES.numberNode(nanos);
      case ISO8601 -> Json.NODES.stringNode(WITH_MILLIS.format(time));
      case RFC3339 -> Json.NODES.stringNode(time.truncatedTo(SECONDS).toString());
      case RFC3339NANO -> Json.NODES.stringNode(time.toString());
    };
  }
}
