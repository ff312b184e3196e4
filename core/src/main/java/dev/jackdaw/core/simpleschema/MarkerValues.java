package dev.jackdaw.core.simpleschema;

import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.KubernetesTypes;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/** Reads the values of one field's markers, and reports those that cannot be read. */
record MarkerValues(String field, Findings findings) {
  private static final Pattern INTEGER = Pattern.compile("[+-]?[0-9]+");
  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?([0-9]++\\.?[0-9]*+|\\.[0-9]++)([eE][+-]?[0-9]++)?");
  private static final double LARGEST_EXACT_INTEGER = 0x1p53;

  boolean flag(Marker marker) {
    return switch (marker.value()) {
      case "true", "True", "TRUE", "t", "T", "1" -> true;
      case "false", "False", "FALSE", "f", "F", "0" -> false;
      default -> {
        refuse(marker, "true or false");
        yield false;
      }
    };
  }

  Optional<JsonNode> integer(Marker marker, String text) {
    try {
      if (INTEGER.matcher(text).matches()) {
        return Optional.of(Json.NODES.numberNode(Long.parseLong(text)));
      }
      refuse(marker, "a whole number, not `%s`".formatted(text));
    } catch (NumberFormatException _) {
      refuse(marker, "a whole number that fits 64 bits");
    }
    return Optional.empty();
  }

  Optional<JsonNode> decimal(Marker marker) {
    double number =
        DECIMAL.matcher(marker.value()).matches() ? Double.parseDouble(marker.value()) : Double.NaN;
    if (!Double.isFinite(number)) {
      refuse(marker, "a number");
      return Optional.empty();
    }
    boolean whole = number == Math.rint(number) && Math.abs(number) <= LARGEST_EXACT_INTEGER;
    return Optional.of(
        whole ? Json.NODES.numberNode((long) number) : Json.NODES.numberNode(number));
  }

  Optional<ArrayNode> choices(String type, Marker marker) {
    ArrayNode choices = Json.array();
    for (String written : marker.value().split(",", -1)) {
      String choice = written.strip();
      if (choice.isEmpty()) {
        refuse(marker, "a comma-separated list with no empty item");
        return Optional.empty();
      }
      Optional<JsonNode> value =
          type.equals("integer")
              ? integer(marker, choice)
              : Optional.of(Json.NODES.stringNode(choice));
      if (value.isEmpty()) {
        return Optional.empty();
      }
      choices.add(value.get());
    }
    return Optional.of(choices);
  }

  /** The default for a field of an OpenAPI type. A JSON null stands for none. */
  Optional<JsonNode> defaultFor(String type, Marker marker) {
    return switch (type) {
      case "string" -> Optional.of(stringDefault(marker));
      case "integer" ->
          json(marker, n -> n.isIntegralNumber() && n.canConvertToLong(), "a whole number like 7");
      case "number" ->
          json(
              marker,
              n -> n.isNumber() && Double.isFinite(n.asDouble(Double.NaN)),
              "a number like 0.5");
      case KubernetesTypes.QUANTITY, KubernetesTypes.INT_OR_STRING ->
          INTEGER.matcher(marker.value()).matches()
              ? integer(marker, marker.value())
              : Optional.of(stringDefault(marker));
      case "boolean" -> json(marker, JsonNode::isBoolean, "true or false");
      case "array", "object" ->
          marker.value().isEmpty()
              ? Optional.of(Json.NODES.nullNode())
              : json(marker, _ -> true, "JSON, with strings and keys in double quotes");
      default -> Optional.empty(); // The type has been reported.
    };
  }

  void refuse(Marker marker, String expected) {
    findings.error(
        Code.INVALID_MARKER,
        marker.at(),
        "`%s` of `%s` must be %s".formatted(marker.key(), field, expected));
  }

  private JsonNode stringDefault(Marker marker) {
    Optional<JsonNode> escaped = parse('"' + marker.value() + '"');
    if (escaped.isEmpty()) {
      findings.kroRefuses(
          "D1", marker.at(), "kro cannot write a default that is not the body of a JSON string");
    }
    return escaped.orElseGet(() -> Json.NODES.stringNode(marker.value()));
  }

  private Optional<JsonNode> json(Marker marker, Predicate<JsonNode> fits, String expected) {
    Optional<JsonNode> value = parse(marker.value()).filter(fits);
    if (value.isEmpty()) {
      refuse(marker, expected);
    }
    return value;
  }

  private static Optional<JsonNode> parse(String text) {
    try {
      return Optional.of(Json.parse(text)).filter(node -> !node.isMissingNode());
    } catch (JacksonException _) {
      return Optional.empty();
    }
  }
}
