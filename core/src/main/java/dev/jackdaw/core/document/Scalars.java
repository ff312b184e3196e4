package dev.jackdaw.core.document;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** What kubectl makes of an unquoted scalar: YAML 1.1 without dates or base 60, then JSON. */
final class Scalars {
  private static final Pattern INTEGER =
      Pattern.compile(
          "(?<sign>[-+]?)(?:0[xX]0*(?<hex>\\p{XDigit}{1,16})|0[bB]0*(?<binary>[01]{1,64})"
              + "|0[oO]?0*(?<octal>[0-7]{1,22})|(?<decimal>0|[1-9][0-9]{0,19}))");
  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?(?:\\.[0-9]++|[0-9]++(?:\\.[0-9]*+)?)(?:[eE][-+]?[0-9]++)?");
  private static final Pattern STRAY_UNDERSCORE = Pattern.compile("(?<![0-9])_|_(?![0-9])");

  private Scalars() {}

  /** The value of a plain scalar. It may be a number that is not finite, which JSON cannot hold. */
  static JsonNode resolve(String text) {
    return switch (text) {
      case "", "~", "null", "Null", "NULL" -> Json.NODES.nullNode();
      case "y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON" ->
          Json.NODES.booleanNode(true);
      case "n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF" ->
          Json.NODES.booleanNode(false);
      case ".nan", ".NaN", ".NAN" -> Json.NODES.numberNode(Double.NaN);
      case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF" ->
          Json.NODES.numberNode(Double.POSITIVE_INFINITY);
      case "-.inf", "-.Inf", "-.INF" -> Json.NODES.numberNode(Double.NEGATIVE_INFINITY);
      default -> number(text).orElseGet(() -> Json.NODES.stringNode(text));
    };
  }

  /** A whole double is an integer once kubectl has written it as JSON and read it back. */
  static JsonNode throughJson(JsonNode value) {
    if (!value.isDouble()) {
      return value;
    }
    double number = value.doubleValue();
    return number == Math.rint(number) && Math.abs(number) < 0x1p63
        ? Json.NODES.numberNode(BigDecimal.valueOf(number).longValue())
        : value;
  }

  /** The JSON key for a scalar. kubectl writes a fraction with the digits of a 32-bit float. */
  static String asKey(JsonNode key) {
    if (!key.isDouble()) {
      return key.asString();
    }
    float number = (float) key.doubleValue();
    if (!Float.isFinite(number)) {
      return Float.isNaN(number) ? ".nan" : number > 0 ? ".inf" : "-.inf";
    }
    return Doubles.text(
        Double.parseDouble(Float.toString(number)) + 0.0); // Adding 0 turns -0 to 0.
  }

  private static Optional<JsonNode> number(String text) {
    char first = text.charAt(0);
    if ("+-.0123456789".indexOf(first) < 0
        || (first == '.' && STRAY_UNDERSCORE.matcher(text).find())) {
      return Optional.empty();
    }
    String digits = text.replace("_", "");
    return integer(digits).or(() -> decimal(digits));
  }

  private static Optional<JsonNode> integer(String text) {
    Matcher match = INTEGER.matcher(text);
    if (!match.matches()) {
      return Optional.empty();
    }
    String sign = text.substring(0, match.end("sign"));
    BigInteger value =
        match.group("hex") != null
            ? new BigInteger(sign + match.group("hex"), 16)
            : match.group("binary") != null
                ? new BigInteger(sign + match.group("binary"), 2)
                : match.group("octal") != null
                    ? new BigInteger(sign + match.group("octal"), 8)
                    : new BigInteger(text);
    if (value.bitLength() < Long.SIZE) {
      return Optional.of(Json.NODES.numberNode(value.longValue()));
    }
    return value.bitLength() == Long.SIZE && sign.isEmpty()
        ? Optional.of(Json.NODES.numberNode(value.doubleValue()))
        : Optional.empty();
  }

  private static Optional<JsonNode> decimal(String text) {
    if (!DECIMAL.matcher(text).matches()) {
      return Optional.empty();
    }
    double value = Double.parseDouble(text);
    return Double.isFinite(value) ? Optional.of(Json.NODES.numberNode(value)) : Optional.empty();
  }
}
