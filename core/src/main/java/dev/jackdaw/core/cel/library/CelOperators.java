package dev.jackdaw.core.cel.library;

import com.google.common.primitives.UnsignedLong;
import dev.jackdaw.core.cel.value.CelFailure;
import dev.jackdaw.core.cel.value.Durations;
import dev.jackdaw.core.cel.value.Timestamps;
import dev.jackdaw.core.cel.value.UnorderedList;
import dev.jackdaw.core.cel.value.Values;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.LongBinaryOperator;

/** CEL's operators, and {@code size}. */
public final class CelOperators {
  static final List<String> ORDERED =
      List.of("int", "uint", "double", "bool", "string", "bytes", "timestamp", "duration");

  /** What each ordering operator asks of {@link Values#compare}. */
  public static final Map<String, IntPredicate> COMPARISONS =
      Map.of(
          "_<_", order -> order < 0,
          "_<=_", order -> order <= 0,
          "_>_", order -> order > 0,
          "_>=_", order -> order >= 0);

  private CelOperators() {}

  static void declare(CelDeclarations all) {
    all.intrinsic(
        false,
        "_&&_(bool, bool) bool",
        "_||_(bool, bool) bool",
        "_?_:_(bool, T, T) T",
        "@not_strictly_false(bool) bool",
        "_[_](list(T), int) T",
        "_[_](map(K, V), K) V",
        "cel.@mapInsert(map(K, V), K, V) map(K, V)",
        "cel.@mapInsert(map(K, V), map(K, V)) map(K, V)");
    for (String operator : COMPARISONS.keySet()) {
      ORDERED.forEach(type -> all.intrinsic(false, operator + "(" + type + ", " + type + ") bool"));
    }
    all.global("!_(bool) bool", a -> !a.flag(0));
    all.global("_==_(T, T) bool", a -> Values.equal(a.get(0), a.get(1), a.budget()));
    all.global("_!=_(T, T) bool", a -> !Values.equal(a.get(0), a.get(1), a.budget()));
    all.global("@in(T, list(T)) bool", a -> Values.indexOf(a.list(1), a.get(0), a.budget()) >= 0);
    all.global("@in(K, map(K, V)) bool", a -> a.map(1).has(a.get(0)));

    all.global(
        "_+_(string, string) string",
        a -> {
          a.budget().text(18L + a.string(0).length() + a.string(1).length());
          return a.string(0) + a.string(1);
        });
    arithmetic(all, "_+_", Math::addExact, BigInteger::add);
    arithmetic(all, "_-_", Math::subtractExact, BigInteger::subtract);
    arithmetic(all, "_*_", Math::multiplyExact, BigInteger::multiply);
    arithmetic(all, "_/_", Math::divideExact, BigInteger::divide);
    arithmetic(all, "_%_", (x, y) -> x - Math.divideExact(x, y) * y, BigInteger::remainder);
    all.global("_+_(double, double) double", a -> a.real(0) + a.real(1));
    all.global("_-_(double, double) double", a -> a.real(0) - a.real(1));
    all.global("_*_(double, double) double", a -> a.real(0) * a.real(1));
    all.global("_/_(double, double) double", a -> a.real(0) / a.real(1));
    all.global("-_(int) int", a -> exact(Math::subtractExact, 0, a.integer(0)));
    all.global("-_(double) double", a -> -a.real(0));
    all.global("_+_(bytes, bytes) bytes", CelOperators::joinBytes);
    all.global("_+_(list(T), list(T)) list(T)", CelOperators::joinLists);
    all.global(
        "_+_(timestamp, duration) timestamp",
        a -> Timestamps.inRange(a.timestamp(0).plus(a.duration(1))));
    all.global(
        "_+_(duration, timestamp) timestamp",
        a -> Timestamps.inRange(a.timestamp(1).plus(a.duration(0))));
    all.global(
        "_+_(duration, duration) duration",
        a -> Durations.inRange(a.duration(0).plus(a.duration(1))));
    all.global(
        "_-_(timestamp, duration) timestamp",
        a -> Timestamps.inRange(a.timestamp(0).minus(a.duration(1))));
    all.global(
        "_-_(timestamp, timestamp) duration",
        a -> Durations.inRange(Duration.between(a.timestamp(1), a.timestamp(0))));
    all.global(
        "_-_(duration, duration) duration",
        a -> Durations.inRange(a.duration(0).minus(a.duration(1))));

    size(all, "list(T)", a -> (long) a.list(0).size());
    size(all, "map(K, V)", a -> (long) a.map(0).size());
    size(all, "string", a -> (long) a.string(0).codePointCount(0, a.string(0).length()));
    size(all, "bytes", a -> (long) a.bytes(0).size());
  }

  private static void size(CelDeclarations all, String type, Function<Arguments, Object> body) {
    all.global("size(" + type + ") int", body);
    all.member("size(" + type + ") int", body);
  }

  private static void arithmetic(
      CelDeclarations all,
      String operator,
      LongBinaryOperator signed,
      BinaryOperator<BigInteger> unsigned) {
    all.global(operator + "(int, int) int", a -> exact(signed, a.integer(0), a.integer(1)));
    all.global(
        operator + "(uint, uint) uint",
        a -> exact(unsigned, a.get(0, UnsignedLong.class), a.get(1, UnsignedLong.class)));
  }

  static long exact(LongBinaryOperator operator, long x, long y) {
    try {
      return operator.applyAsLong(x, y);
    } catch (ArithmeticException _) {
      throw arithmeticFailure(y);
    }
  }

  static UnsignedLong exact(BinaryOperator<BigInteger> operator, UnsignedLong x, UnsignedLong y) {
    try {
      return UnsignedLong.valueOf(operator.apply(x.bigIntegerValue(), y.bigIntegerValue()));
    } catch (ArithmeticException | IllegalArgumentException _) {
      throw arithmeticFailure(y.longValue());
    }
  }

  private static CelFailure arithmeticFailure(long rightOperand) {
    return new CelFailure(rightOperand == 0 ? "division by zero" : "integer overflow");
  }

  private static Object joinBytes(Arguments a) {
    a.budget().text(18L + a.bytes(0).size() + a.bytes(1).size());
    return a.bytes(0).concat(a.bytes(1));
  }

  private static Object joinLists(Arguments a) {
    a.budget().items(a.list(1).size());
    List<Object> joined = a.copy(0);
    if (a.list(0) instanceof UnorderedList unordered) {
      return unordered.union(a.list(1), a.budget());
    }
    joined.addAll(a.list(1));
    return joined;
  }
}
