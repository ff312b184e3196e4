package dev.jackdaw.core.cel.value;

import com.google.common.primitives.UnsignedLong;
import dev.jackdaw.core.cel.type.Type.Scalar;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;

/**
 * Equality and order. A value is a Boolean, Long, UnsignedLong, Double, String, OffsetDateTime,
 * Duration, List or Optional, or one of this package's classes; never Java's null.
 */
public final class Values {
  /** More than any object has. An expression can wrap a value in thousands of further levels. */
  private static final int DEEPEST_COMPARED = 1000;

  private Values() {}

  /** The value's type if it is a scalar, and otherwise {@code dyn}. */
  public static Scalar scalarOf(Object value) {
    if (value instanceof String) {
      return Scalar.STRING;
    }
    if (value instanceof Long) {
      return Scalar.INT;
    }
    return switch (value) {
      case Boolean _ -> Scalar.BOOL;
      case Double _ -> Scalar.DOUBLE;
      case UnsignedLong _ -> Scalar.UINT;
      case Bytes _ -> Scalar.BYTES;
      case OffsetDateTime _ -> Scalar.TIMESTAMP;
      case Duration _ -> Scalar.DURATION;
      case CelMarker.NULL -> Scalar.NULL;
      default -> Scalar.DYN;
    };
  }

  /** A list that is a value holds only values, and so no nulls. */
  @SuppressWarnings("unchecked")
  public static List<Object> items(List<?> list) {
    return (List<Object>) list;
  }

  /** The length of a string or bytes, and 0 for anything else. */
  public static int textLength(Object value) {
    if (value instanceof String text) {
      return text.length();
    }
    return value instanceof Bytes bytes ? bytes.size() : 0;
  }

  public static boolean equal(Object a, Object b, Budget budget) {
    return equal(a, b, budget, 0);
  }

  private static boolean equal(Object a, Object b, Budget budget, int depth) {
    if (depth > DEEPEST_COMPARED) {
      throw new Budget.LimitExceeded(
          "a value is nested deeper than the limit of " + DEEPEST_COMPARED);
    }
    budget.charge(1);
    budget.read(Math.min(textLength(a), textLength(b)));
    return switch (a) {
      case String text -> text.equals(b);
      case Number x -> b instanceof Number y && !isNaN(x) && !isNaN(y) && compareNumbers(x, y) == 0;
      case List<?> x ->
          b instanceof List<?> y
              && x.size() == y.size()
              && sameItems(items(x), items(y), budget, depth + 1);
      case MapValue x ->
          b instanceof MapValue y && x.size() == y.size() && sameEntries(x, y, budget, depth + 1);
      case Optional<?> x ->
          b instanceof Optional<?> y
              && ((x.isPresent() && y.isPresent())
                  ? equal(x.get(), y.get(), budget, depth + 1)
                  : x.isEmpty() && y.isEmpty());
      case OffsetDateTime x -> b instanceof OffsetDateTime y && x.isEqual(y);
      case CelMarker.OMIT -> throw new CelFailure("omit() cannot be compared");
      case OpaqueValue opaque -> {
        budget.charge(opaque.weight());
        if (b != CelMarker.NULL && !TypeValue.of(a).equals(TypeValue.of(b))) {
          throw new CelFailure(TypeValue.of(a) + " cannot be compared with " + TypeValue.of(b));
        }
        yield a.equals(b);
      }
      default -> a.equals(b);
    };
  }

  public static int indexOf(List<Object> list, Object value, Budget budget) {
    for (int i = 0; i < list.size(); i++) {
      if (equal(value, list.get(i), budget)) {
        return i;
      }
    }
    return -1;
  }

  /** Orders two values of one type, or two numbers. */
  public static int compare(Object a, Object b) {
    return switch (a) {
      case String x when b instanceof String y -> compareText(x, y);
      case Number x when b instanceof Number y -> compareNumbers(x, y);
      case Boolean x when b instanceof Boolean y -> x.compareTo(y);
      case Bytes x when b instanceof Bytes y -> x.compareTo(y);
      case Duration x when b instanceof Duration y -> x.compareTo(y);
      case OffsetDateTime x when b instanceof OffsetDateTime y ->
          x.toInstant().compareTo(y.toInstant());
      default ->
          throw new CelFailure(TypeValue.of(a) + " and " + TypeValue.of(b) + " have no order");
    };
  }

  /** By code point, which is the order of UTF-8 bytes and not that of Java's strings. */
  public static int compareText(String a, String b) {
    int shared = Math.min(a.length(), b.length());
    for (int i = 0; i < shared; i++) {
      if (a.charAt(i) != b.charAt(i)) {
        return Integer.compare(a.codePointAt(i), b.codePointAt(i));
      }
    }
    return Integer.compare(a.length(), b.length());
  }

  private static int compareNumbers(Number a, Number b) {
    if (a instanceof Double || b instanceof Double) {
      if (isNaN(a) || isNaN(b)) {
        throw new CelFailure("NaN has no order");
      }
      return Double.compare(
          a.doubleValue() + 0.0, b.doubleValue() + 0.0); // Adding 0 turns -0 to 0.
    }
    boolean aNegative = a instanceof Long && a.longValue() < 0;
    boolean bNegative = b instanceof Long && b.longValue() < 0;
    return aNegative == bNegative
        ? Long.compareUnsigned(a.longValue(), b.longValue())
        : Boolean.compare(bNegative, aNegative);
  }

  public static boolean isNaN(Object value) {
    return value instanceof Double real && real.isNaN();
  }

  // Loops, since a stream would take five times the stack for each level.
  private static boolean sameItems(List<Object> a, List<Object> b, Budget budget, int depth) {
    if (a instanceof UnorderedList unordered) {
      return unordered.hasItemsOf(b, budget);
    }
    for (int i = 0; i < a.size(); i++) {
      if (!equal(a.get(i), b.get(i), budget, depth)) {
        return false;
      }
    }
    return true;
  }

  private static boolean sameEntries(MapValue a, MapValue b, Budget budget, int depth) {
    for (Object key : a.keys()) {
      if (!b.has(key) || !equal(a.at(key), b.at(key), budget, depth)) {
        return false;
      }
    }
    return true;
  }
}
