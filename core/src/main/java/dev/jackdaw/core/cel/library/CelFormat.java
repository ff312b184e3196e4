package dev.jackdaw.core.cel.library;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.primitives.UnsignedLong;
import dev.jackdaw.core.cel.type.Type;
import dev.jackdaw.core.cel.type.Type.ListOf;
import dev.jackdaw.core.cel.type.Type.MapOf;
import dev.jackdaw.core.cel.type.Type.Scalar;
import dev.jackdaw.core.cel.type.Type.TypeOf;
import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.cel.value.Bytes;
import dev.jackdaw.core.cel.value.CelFailure;
import dev.jackdaw.core.cel.value.CelMarker;
import dev.jackdaw.core.cel.value.Durations;
import dev.jackdaw.core.cel.value.JsonOutput;
import dev.jackdaw.core.cel.value.MapValue;
import dev.jackdaw.core.cel.value.Timestamps;
import dev.jackdaw.core.cel.value.TypeValue;
import dev.jackdaw.core.cel.value.Values;
import dev.jackdaw.core.document.Doubles;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code string.format(list)}. */
public final class CelFormat {
  private static final int MAX_PRECISION = 100;
  private static final int DEFAULT_PRECISION = 6;
  private static final Pattern CLAUSE =
      Pattern.compile("%(?:%|(?:\\.(\\d*+))?+(.?))", Pattern.DOTALL);

  /** One {@code %} clause that takes an argument. */
  public record Clause(String verb, int precision) {
    /** Whether a value of this static type may be formatted. */
    public boolean takes(Type type) {
      return switch (type) {
        case Scalar scalar -> scalar == Scalar.DYN || accepted().contains(scalar);
        case ListOf _, MapOf _, TypeOf _ -> verb.equals("s");
        default -> false;
      };
    }

    private Set<Scalar> accepted() {
      return switch (verb) {
        case "d", "f", "e" -> EnumSet.of(Scalar.INT, Scalar.UINT, Scalar.DOUBLE);
        case "x", "X" -> EnumSet.of(Scalar.INT, Scalar.UINT, Scalar.STRING, Scalar.BYTES);
        case "b" -> EnumSet.of(Scalar.INT, Scalar.UINT, Scalar.BOOL);
        case "o" -> EnumSet.of(Scalar.INT, Scalar.UINT);
        default -> EnumSet.allOf(Scalar.class);
      };
    }
  }

  private final StringBuilder text = new StringBuilder();
  private final Budget budget;

  private CelFormat(Budget budget) {
    this.budget = budget;
  }

  /** The clauses of a format. It throws {@link CelFailure} if one is malformed. */
  public static List<Clause> clauses(String format) {
    return CLAUSE
        .matcher(format)
        .results()
        .filter(found -> found.group(2) != null)
        .map(CelFormat::clause)
        .toList();
  }

  static String apply(String format, List<Object> arguments, Budget budget) {
    var result = new CelFormat(budget);
    Iterator<Object> rest = arguments.iterator();
    int done = 0;
    for (Matcher found = CLAUSE.matcher(format); found.find(); done = found.end()) {
      budget.charge(4);
      result.add(format.substring(done, found.start()));
      if (found.group(2) == null) {
        result.add("%");
      } else if (rest.hasNext()) {
        result.add(clause(found), rest.next());
      } else {
        throw new CelFailure("the format has more clauses than there are arguments");
      }
    }
    result.add(format.substring(done));
    return result.text.toString();
  }

  private static Clause clause(MatchResult found) {
    String verb = requireNonNull(found.group(2));
    if (verb.isEmpty() || !"sdfexXbo".contains(verb)) {
      throw new CelFailure(
          "a clause is not a percent sign and one of s, d, f, e, x, X, b and o; there are no widths or flags");
    }
    String digits = found.group(1);
    if (digits == null) {
      return new Clause(verb, DEFAULT_PRECISION);
    }
    if (digits.isEmpty() || digits.length() > 9 || Integer.parseInt(digits) > MAX_PRECISION) {
      throw new CelFailure("a precision must be a number up to " + MAX_PRECISION);
    }
    return new Clause(verb, Integer.parseInt(digits));
  }

  private void add(String more) {
    budget.append(text, more);
  }

  private void add(Clause clause, Object value) {
    String verb = clause.verb();
    if (verb.equals("s")) {
      addText(value, 0);
      return;
    }
    if (!clause.accepted().contains(Values.scalarOf(value))) {
      throw new CelFailure("%" + verb + " does not take " + TypeValue.of(value));
    }
    switch (verb) {
      case "d" -> addText(value, 0);
      case "f", "e" -> add(rounded(((Number) value).doubleValue(), clause));
      case "b" -> add(digits(value, 2));
      case "o" -> add(digits(value, 8));
      case "x" -> add(digits(value, 16));
      default -> add(Ascii.toUpperCase(digits(value, 16)));
    }
  }

  private static String digits(Object value, int radix) {
    return switch (value) {
      case Boolean flag -> flag ? "1" : "0";
      case Long number -> Long.toString(number, radix);
      case UnsignedLong number -> number.toString(radix);
      case Bytes bytes -> HexFormat.of().formatHex(bytes.array());
      default -> HexFormat.of().formatHex(value.toString().getBytes(UTF_8));
    };
  }

  private String rounded(double value, Clause clause) {
    if (!Double.isFinite(value)) {
      return Double.toString(value);
    }
    var exact = new BigDecimal(Math.abs(value));
    budget.charge(10L + exact.precision());
    String sign = Doubles.isNegative(value) ? "-" : "";
    if (clause.verb().equals("f")) {
      return sign + exact.setScale(clause.precision(), RoundingMode.HALF_EVEN).toPlainString();
    }
    BigDecimal digits =
        exact.round(new MathContext(clause.precision() + 1, RoundingMode.HALF_EVEN));
    return sign
        + Doubles.scientific(
            digits.setScale(digits.scale() + clause.precision() + 1 - digits.precision()), 2);
  }

  private void addText(Object value, int depth) {
    JsonOutput.requireDepth(depth);
    budget.charge(4);
    switch (value) {
      case List<?> list -> {
        add("[");
        for (int i = 0; i < list.size(); i++) {
          add(i == 0 ? "" : ", ");
          addText(Values.items(list).get(i), depth + 1);
        }
        add("]");
      }
      case MapValue map -> {
        add("{");
        String separator = "";
        var byText = Comparator.comparing(CelFormat::scalarText, Values::compareText);
        for (Object key : map.keys().stream().sorted(byText).toList()) {
          add(separator + scalarText(key) + ": ");
          addText(map.at(key), depth + 1);
          separator = ", ";
        }
        add("}");
      }
      default -> add(scalarText(value));
    }
  }

  private static String scalarText(Object value) {
    return switch (value) {
      case String _, Boolean _, Long _, UnsignedLong _ -> value.toString();
      case Double real -> Double.isFinite(real) ? Doubles.plain(real) : real.toString();
      case Bytes bytes -> new String(bytes.array(), UTF_8);
      case OffsetDateTime time -> Timestamps.utcText(time);
      case Duration duration -> Durations.text(duration);
      case TypeValue type -> type.name();
      case CelMarker.NULL -> "null";
      default -> throw new CelFailure("a string clause does not take " + TypeValue.of(value));
    };
  }
}
