package dev.jackdaw.core.cel.library;

import static java.util.Objects.requireNonNull;

import dev.jackdaw.core.cel.type.Type.Opaque;
import dev.jackdaw.core.cel.value.CelFailure;
import dev.jackdaw.core.cel.value.OpaqueValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A Kubernetes quantity, such as {@code 500m} or {@code 2Gi}.
 *
 * @param compact whether Kubernetes would hold it in 64 bits, without which it is no integer
 */
record Quantity(BigDecimal amount, boolean compact) implements OpaqueValue, Comparable<Quantity> {
  private static final Opaque TYPE = new Opaque("kubernetes.Quantity");
  private static final String EXAMPLE = "a quantity such as 500m or 2Gi";
  private static final Pattern FORM =
      Pattern.compile(
          "(?<sign>[+-]?)0*+(?<whole>\\d{0,300}+)(?:\\.(?<fraction>\\d{0,300}+))?(?:(?<binary>[KMGTPE])i|[eE](?<power>[+-]?\\d{1,4})|(?<decimal>[numkMGTPE]?))");
  private static final int NANO = 9;

  static void declare(CelDeclarations all) {
    all.parsed("Quantity", TYPE, "quantity", "isQuantity", EXAMPLE, Quantity::parse);
    all.ordered("Quantity", Quantity.class);
    all.global("sign(Quantity) int", a -> (long) of(a, 0).amount.signum());
    all.member("isInteger(Quantity) bool", a -> of(a, 0).isInteger());
    all.member("asApproximateFloat(Quantity) double", a -> of(a, 0).approximate());
    all.member(
        "asInteger(Quantity) int",
        a -> {
          if (!of(a, 0).isInteger()) {
            throw new CelFailure(
                "the quantity is not held as an integer; test it with isInteger()");
          }
          return of(a, 0).amount.longValue();
        });
    for (String operand : List.of("Quantity", "int")) {
      all.member(
          "add(Quantity, " + operand + ") Quantity",
          a -> of(a, 0).plus(of(a, 1).amount, of(a, 1).compact));
      all.member(
          "sub(Quantity, " + operand + ") Quantity",
          a -> of(a, 0).plus(of(a, 1).amount.negate(), of(a, 1).compact));
    }
  }

  private static Quantity of(Arguments a, int index) {
    Quantity quantity =
        a.get(index) instanceof Quantity given
            ? given
            : new Quantity(BigDecimal.valueOf(a.integer(index)), true);
    a.budget().charge(4L + quantity.amount.precision() + Math.abs(quantity.amount.scale()));
    return quantity;
  }

  static Optional<Quantity> parse(String text) {
    Matcher form = FORM.matcher(text);
    if (text.isEmpty() || !form.matches()) {
      return Optional.empty();
    }
    String whole = requireNonNull(form.group("whole"));
    String fraction = Objects.requireNonNullElse(form.group("fraction"), "");
    var number =
        new BigDecimal(
            new BigInteger(form.group("sign") + "0" + whole + fraction), fraction.length());
    int digits = Math.max(1, whole.length()) + fraction.length();
    String binary = form.group("binary");
    if (binary != null) {
      int thousands = "KMGTPE".indexOf(binary) + 1;
      BigDecimal amount = number.multiply(BigDecimal.valueOf(1L << (10 * thousands)));
      var most = BigDecimal.valueOf(Long.MAX_VALUE);
      return Optional.of(
          fraction.isEmpty() && digits + 3 * thousands < 15
              ? new Quantity(amount, true)
              : new Quantity(inNanos(amount).min(most).max(most.negate()), false));
    }
    String decimal = form.group("decimal");
    int power =
        decimal == null
            ? Integer.parseInt(requireNonNull(form.group("power")))
            : 3 * ("num kMGTPE".indexOf(decimal.isEmpty() ? " " : decimal) - 3);
    BigDecimal amount = number.scaleByPowerOfTen(power);
    return Optional.of(
        digits <= 18 && amount.scale() <= NANO
            ? new Quantity(amount, true)
            : new Quantity(inNanos(amount), false));
  }

  private static BigDecimal inNanos(BigDecimal amount) {
    int magnitude = amount.precision() - amount.scale();
    if (magnitude < -NANO) {
      return BigDecimal.valueOf(amount.signum(), NANO);
    }
    // Past the range of a double, the scale no longer shows, and changing it is slow.
    return magnitude > 400 ? amount : amount.setScale(NANO, RoundingMode.UP);
  }

  private Quantity plus(BigDecimal other, boolean otherCompact) {
    if (compact && otherCompact && (other.signum() == 0 || amount.signum() == 0)) {
      return other.signum() == 0 ? this : new Quantity(other, true);
    }
    BigDecimal sum = amount.add(other);
    return new Quantity(
        sum, compact && otherCompact && sum.unscaledValue().bitLength() < Long.SIZE);
  }

  private boolean isInteger() {
    return compact && amount.scale() <= 0 && amount.toBigInteger().bitLength() < Long.SIZE;
  }

  /** Two roundings, as in Kubernetes, so the last digit may differ from the nearest double's. */
  private double approximate() {
    double power = Double.parseDouble("1e" + Math.abs(amount.scale()));
    return amount.unscaledValue().doubleValue() * (amount.scale() > 0 ? 1 / power : power);
  }

  @Override
  public Opaque type() {
    return TYPE;
  }

  @Override
  public int compareTo(Quantity other) {
    return amount.compareTo(other.amount);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Quantity that && compareTo(that) == 0;
  }

  @Override
  public int hashCode() {
    return amount.stripTrailingZeros().hashCode();
  }
}
