package dev.jackdaw.core.cel.library;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.jackdaw.core.cel.value.CelFailure;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The parts of timestamps and durations. */
final class Times {
  private static final Pattern OFFSET = Pattern.compile("([+-]?)([01]?\\d|2[0-3]):([0-5]?\\d)");

  private Times() {}

  static void declare(CelDeclarations all) {
    part(all, "getFullYear", LocalDateTime::getYear);
    part(all, "getMonth", time -> time.getMonthValue() - 1);
    part(all, "getDayOfYear", time -> time.getDayOfYear() - 1);
    part(all, "getDayOfMonth", time -> time.getDayOfMonth() - 1);
    part(all, "getDate", LocalDateTime::getDayOfMonth);
    part(all, "getDayOfWeek", time -> time.getDayOfWeek().getValue() % 7);
    part(all, "getHours", LocalDateTime::getHour);
    part(all, "getMinutes", LocalDateTime::getMinute);
    part(all, "getSeconds", LocalDateTime::getSecond);
    part(all, "getMilliseconds", time -> time.get(ChronoField.MILLI_OF_SECOND));
    all.member("getHours(duration) int", a -> NANOSECONDS.toHours(a.duration(0).toNanos()));
    all.member("getMinutes(duration) int", a -> NANOSECONDS.toMinutes(a.duration(0).toNanos()));
    all.member("getSeconds(duration) int", a -> NANOSECONDS.toSeconds(a.duration(0).toNanos()));
    all.member("getMilliseconds(duration) int", a -> NANOSECONDS.toMillis(a.duration(0).toNanos()));
  }

  private static void part(CelDeclarations all, String name, ToIntFunction<LocalDateTime> part) {
    all.memberWithOptional(
        name + "(timestamp, string) int",
        a -> {
          a.budget().charge(a.count() > 1 ? 20 : 2);
          return (long)
              part.applyAsInt(local(a.timestamp(0).toInstant(), a.count() > 1 ? a.string(1) : ""));
        });
  }

  private static LocalDateTime local(Instant time, String zone) {
    if (zone.isEmpty()) {
      return LocalDateTime.ofInstant(time, ZoneOffset.UTC);
    }
    Matcher offset = OFFSET.matcher(zone);
    if (offset.matches()) {
      long minutes =
          Long.parseLong(requireNonNull(offset.group(2))) * 60
              + Long.parseLong(requireNonNull(offset.group(3)));
      return local(time, "").plusMinutes(zone.startsWith("-") ? -minutes : minutes);
    }
    if (!Zones.NAMES.contains(zone)) {
      throw new CelFailure("the time zone is unknown");
    }
    return LocalDateTime.ofInstant(time, ZoneId.of(zone));
  }

  /** Apart, so that the zone database loads only when an expression names a zone. */
  private static final class Zones {
    static final Set<String> NAMES = ZoneId.getAvailableZoneIds();
  }
}
