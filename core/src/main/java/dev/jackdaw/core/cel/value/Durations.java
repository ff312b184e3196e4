package dev.jackdaw.core.cel.value;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.jackdaw.core.document.Doubles;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as text, read and written as Go does. Each fits 64 bits of nanoseconds. */
public final class Durations {
  private static final long SECOND = 1_000_000_000;
  private static final Pattern TERM =
      Pattern.compile("(?=\\.?\\d)(\\d*+)(?:\\.(\\d{0,18})\\d*+)?([^\\d.]++)");

  private Durations() {}

  public static Duration parse(String text, Budget budget) {
    return parse(text, false, budget);
  }

  /** A field of format {@code duration} may also count days and weeks. */
  static Duration parseStored(String text, Budget budget) {
    return parse(text, true, budget);
  }

  private static Duration parse(String text, boolean stored, Budget budget) {
    budget.charge(2L * text.length());
    long sign = text.startsWith("-") ? -1 : 1;
    int at = text.startsWith("-") || text.startsWith("+") ? 1 : 0;
    if (text.substring(at).equals("0")) {
      return Duration.ZERO;
    }
    long total = 0;
    Matcher term = TERM.matcher(text);
    do {
      boolean found = term.region(at, text.length()).lookingAt();
      long unit = found ? nanosIn(requireNonNull(term.group(3)), stored) : 0;
      if (unit == 0) {
        throw new CelFailure("the text is not a duration such as 1h30m");
      }
      try {
        long whole = Long.parseLong((sign < 0 ? "-0" : "0") + term.group(1));
        long fraction = sign * fraction(requireNonNullElse(term.group(2), ""), unit);
        total = Math.addExact(Math.addExact(total, Math.multiplyExact(whole, unit)), fraction);
      } catch (ArithmeticException | NumberFormatException _) {
        throw outOfRange();
      }
      at = term.end();
    } while (at < text.length());
    return Duration.ofNanos(total);
  }

  /** 0 if there is no such unit. */
  private static long nanosIn(String unit, boolean stored) {
    return switch (unit) {
      case "ns" -> 1;
      case "us", "µs", "μs" -> 1_000;
      case "ms" -> 1_000_000;
      case "s" -> SECOND;
      case "m" -> 60 * SECOND;
      case "h" -> 3600 * SECOND;
      case "d" -> stored ? 24 * 3600 * SECOND : 0;
      case "w" -> stored ? 7 * 24 * 3600 * SECOND : 0;
      default -> 0;
    };
  }

  private static long fraction(String digits, long unit) {
    return (long) ((double) Long.parseLong("0" + digits) * (unit / Math.pow(10, digits.length())));
  }

  public static Duration inRange(Duration duration) {
    try {
      return Duration.ofNanos(duration.toNanos());
    } catch (ArithmeticException _) {
      throw outOfRange();
    }
  }

  /** In seconds, as {@code string()} gives it: {@code 5400s}. */
  public static String text(Duration duration) {
    long nanos = duration.toNanos();
    long whole = nanos / SECOND;
    return Doubles.plain((double) whole + (double) (nanos % SECOND) / SECOND) + "s";
  }

  /** As Kubernetes stores it: {@code 1h30m0s}. */
  public static String stored(Duration duration) {
    Duration size = duration.abs();
    String sign = duration.isNegative() ? "-" : "";
    int nanos = size.toNanosPart();
    if (size.toSeconds() == 0 && nanos > 0) {
      if (nanos < 1_000) {
        return sign + nanos + "ns";
      }
      return sign + (nanos < 1_000_000 ? decimal(nanos, 3) + "µs" : decimal(nanos, 6) + "ms");
    }
    String hours = size.toHours() > 0 ? size.toHours() + "h" : "";
    String minutes = size.toMinutes() > 0 ? size.toMinutesPart() + "m" : "";
    return sign + hours + minutes + decimal(size.toSecondsPart() * SECOND + nanos, 9) + "s";
  }

  private static String decimal(long unscaled, int scale) {
    return BigDecimal.valueOf(unscaled, scale).stripTrailingZeros().toPlainString();
  }

  private static CelFailure outOfRange() {
    return new CelFailure("the duration is longer than about 292 years");
  }
}
