package dev.jackdaw.core.cel.library;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.Utf8;
import com.google.common.primitives.UnsignedLong;
import dev.jackdaw.core.cel.value.Bytes;
import dev.jackdaw.core.cel.value.CelFailure;
import dev.jackdaw.core.cel.value.Durations;
import dev.jackdaw.core.cel.value.Timestamps;
import dev.jackdaw.core.cel.value.TypeValue;
import dev.jackdaw.core.document.Doubles;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The functions that are named after a type. */
final class Conversions {
  private static final Pattern UNSIGNED = Pattern.compile("\\d++");
  private static final Pattern SIGNED = Pattern.compile("[+-]?\\d++");
  private static final Pattern REAL =
      Pattern.compile(
          "(?i)[+-]?+(?:(?:\\d++\\.?+\\d*+|\\.\\d++)(?:e[+-]?+\\d++)?+|0x(?:[\\da-f]++\\.?+[\\da-f]*+|\\.[\\da-f]++)p[+-]?+\\d++)");

  private static final Pattern SEPARATOR = Pattern.compile("(?<=\\d)_(?=\\d)");

  private Conversions() {}

  static void declare(CelDeclarations all) {
    CelOperators.ORDERED.forEach(
        type -> all.global(type + "(" + type + ") " + type, a -> a.get(0)));
    all.global("dyn(T) dyn", a -> a.get(0));
    all.global("type(T) type(T)", a -> TypeValue.of(a.get(0)));

    all.global("int(uint) int", a -> notNegative(a.integer(0)));
    all.global(
        "int(double) int",
        a -> (long) within(a.real(0), a.real(0) > -0x1p63 && a.real(0) < 0x1p63));
    all.global("int(string) int", a -> parseInteger(a, SIGNED, Long::parseLong));
    all.global("int(timestamp) int", a -> a.timestamp(0).toEpochSecond());
    all.global("int(duration) int", a -> a.duration(0).toNanos());
    all.global("uint(int) uint", a -> UnsignedLong.valueOf(notNegative(a.integer(0))));
    all.global(
        "uint(double) uint",
        a ->
            UnsignedLong.valueOf(
                new BigDecimal(within(a.real(0), a.real(0) >= 0 && a.real(0) < 0x1p64))
                    .toBigInteger()));
    all.global("uint(string) uint", a -> parseInteger(a, UNSIGNED, UnsignedLong::valueOf));
    all.global("double(int) double", a -> a.real(0));
    all.global("double(uint) double", a -> a.real(0));
    all.global("double(string) double", Conversions::parseReal);
    all.global("bool(string) bool", a -> parseFlag(a.string(0)));

    List.of("int", "uint", "bool")
        .forEach(
            type -> all.global("string(" + type + ") string", a -> a.newText(a.get(0).toString())));
    all.global("string(double) string", a -> a.newText(Doubles.text(a.real(0))));
    all.global("string(bytes) string", a -> a.newText(utf8(a.bytes(0))));
    all.global("string(timestamp) string", a -> a.newText(Timestamps.text(a.timestamp(0))));
    all.global("string(duration) string", a -> a.newText(Durations.text(a.duration(0))));
    all.global(
        "bytes(string) bytes",
        a -> {
          byte[] utf8 = a.string(0).getBytes(UTF_8);
          a.budget().text(18L + utf8.length);
          return new Bytes(utf8);
        });

    all.global("timestamp(int) timestamp", a -> Timestamps.ofEpochSecond(a.integer(0)));
    all.global(
        "timestamp(string) timestamp",
        a -> {
          a.budget().charge(a.string(0).length());
          return Timestamps.parse(a.string(0));
        });
    all.global("duration(string) duration", a -> Durations.parse(a.string(0), a.budget()));
  }

  private static long notNegative(long bits) {
    within(0, bits >= 0);
    return bits;
  }

  private static double within(double value, boolean inRange) {
    if (!inRange) {
      throw new CelFailure("the number is out of range");
    }
    return value;
  }

  private static Object parseInteger(Arguments a, Pattern form, Function<String, Object> parser) {
    a.budget().charge(4L + a.string(0).length());
    if (!form.matcher(a.string(0)).matches()) {
      throw new CelFailure("the text is not a whole number");
    }
    try {
      return parser.apply(a.string(0));
    } catch (NumberFormatException _) {
      a.budget().charge(100); // Java filled in a stack trace.
      throw new CelFailure("the number is out of range");
    }
  }

  private static double parseReal(Arguments a) {
    a.budget().charge(4L + 2L * a.string(0).length());
    String text = SEPARATOR.matcher(a.string(0)).replaceAll("");
    return switch (Ascii.toLowerCase(text)) {
      case "nan" -> Double.NaN;
      case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      default -> {
        if (!REAL.matcher(text).matches()) {
          throw new CelFailure("the text is not a number");
        }
        double value = Double.parseDouble(text);
        yield within(value, Double.isFinite(value));
      }
    };
  }

  private static boolean parseFlag(String text) {
    return switch (text) {
      case "1", "t", "T", "true", "True", "TRUE" -> true;
      case "0", "f", "F", "false", "False", "FALSE" -> false;
      default -> throw new CelFailure("the text is neither true nor false");
    };
  }

  private static String utf8(Bytes bytes) {
    if (!Utf8.isWellFormed(bytes.array())) {
      throw new CelFailure("the bytes are not UTF-8");
    }
    return new String(bytes.array(), UTF_8);
  }
}
