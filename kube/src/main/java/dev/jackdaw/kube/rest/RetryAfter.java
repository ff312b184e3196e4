package dev.jackdaw.kube.rest;

import static java.time.format.DateTimeFormatter.RFC_1123_DATE_TIME;

import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@code Retry-After} header, which holds a number of seconds or a date. */
final class RetryAfter {
  private static final int LONGEST_SECONDS = 99;

  private RetryAfter() {}

  /** Empty if the header is absent or malformed. */
  static Optional<Duration> parse(@Nullable String header, Instant now) {
    String text = header == null ? "" : header.strip();
    try {
      long seconds =
          text.matches("\\d{1,18}")
              ? Long.parseLong(text)
              : RFC_1123_DATE_TIME.parse(text, Instant::from).getEpochSecond()
                  - now.getEpochSecond();
      return Optional.of(Duration.ofSeconds(Math.clamp(seconds, 0, LONGEST_SECONDS)));
    } catch (DateTimeParseException _) {
      return Optional.empty();
    }
  }
}
