package dev.jackdaw.core.cel.library;

import com.google.common.base.CharMatcher;
import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Yaml;
import java.math.BigDecimal;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.DecimalNode;
import tools.jackson.databind.node.ObjectNode;

/** YAML as text. It holds what {@code json.marshal} writes, so its keys are sorted too. */
final class YamlText {
  private static final CharMatcher PLAIN = CharMatcher.inRange(' ', '~');

  private YamlText() {}

  static String of(Object value, Budget budget) {
    String json = JsonText.marshal(value, budget);
    budget.charge(500 + 2L * json.length());
    budget.entries(4L * CharMatcher.anyOf("{[,:").countIn(json));
    // As a double, 0.0001 would be written with an exponent.
    JsonNode tree =
        Json.mapper().reader(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS).readTree(json);
    budget.text(longestText(tree, 0));
    return Yaml.write(withPoints(tree));
  }

  /** YAML 1.1 reads {@code 1E-7} as a string, and {@code 1.0E-7} as a number. */
  private static JsonNode withPoints(JsonNode value) {
    if (value instanceof ObjectNode object) {
      object.properties().forEach(field -> field.setValue(withPoints(field.getValue())));
    } else if (value instanceof ArrayNode array) {
      for (int i = 0; i < array.size(); i++) {
        array.set(i, withPoints(array.get(i)));
      }
    } else if (value.isBigDecimal() && !value.decimalValue().toString().contains(".")) {
      BigDecimal number = value.decimalValue();
      return DecimalNode.valueOf(number.setScale(number.scale() + 1));
    }
    return value;
  }

  /** Indentation can make the text many times as long as the JSON, so it is paid for first. */
  private static long longestText(JsonNode value, int depth) {
    long length = lengthOf(value.isContainer() ? "" : value.asString(), depth);
    for (String key : value.propertyNames()) {
      length += lengthOf(key, depth + 1);
    }
    for (JsonNode part : value) {
      length += longestText(part, depth + 1);
    }
    return length;
  }

  private static long lengthOf(String scalar, int depth) {
    long lines = 1L + CharMatcher.is('\n').countIn(scalar);
    long escapes = 5L * PLAIN.negate().countIn(scalar) + CharMatcher.anyOf("\"'\\").countIn(scalar);
    return scalar.length() + escapes + lines * (2L * depth + 8);
  }
}
