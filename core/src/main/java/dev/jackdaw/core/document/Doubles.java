package dev.jackdaw.core.document;

import java.math.BigDecimal;
import java.math.MathContext;

/**
 * Doubles as text, with the shortest digits that read back as the same value, laid out as Go does.
 */
public final class Doubles {
  private Doubles() {}

  /**
   * As Go's {@code %g} and CEL's {@code string()} give it: with an exponent below 1e-4 and from
   * 1e6.
   */
  public static String text(double value) {
    double size = Math.abs(value);
    return Double.isFinite(value) && size != 0 && (size < 1e-4 || size >= 1e6)
        ? scientific(digits(value), 2)
        : plain(value);
  }

  /** As in JSON: with an exponent below 1e-6 and from 1e21. */
  public static String json(double value) {
    double size = Math.abs(value);
    return size != 0 && (size < 1e-6 || size >= 1e21) ? scientific(digits(value), 1) : plain(value);
  }

  /** Never with an exponent. */
  public static String plain(double value) {
    if (Double.isNaN(value)) {
      return "NaN";
    }
    if (Double.isInfinite(value)) {
      return value > 0 ? "+Inf" : "-Inf";
    }
    return (isNegative(value) ? "-" : "") + digits(Math.abs(value)).toPlainString();
  }

  /** True for -0 too. */
  public static boolean isNegative(double value) {
    return Math.copySign(1, value) < 0;
  }

  private static BigDecimal digits(double value) {
    BigDecimal digits = BigDecimal.valueOf(value).stripTrailingZeros();
    if (digits.precision() == 2) {
      // Java gives at least two digits, which for the tiniest values is one more than needed.
      BigDecimal shorter = digits.round(new MathContext(1));
      return shorter.doubleValue() == value ? shorter : digits;
    }
    return digits;
  }

  /** All of the number's digits, one before the point, and an exponent of at least this width. */
  public static String scientific(BigDecimal number, int exponentWidth) {
    int exponent = number.signum() == 0 ? 0 : number.precision() - number.scale() - 1;
    String power = Integer.toString(Math.abs(exponent));
    return number.scaleByPowerOfTen(-exponent).toPlainString()
        + (exponent < 0 ? "e-" : "e+")
        + "0".repeat(Math.max(0, exponentWidth - power.length()))
        + power;
  }
}
