package dev.jackdaw.core.document;

import java.math.BigInteger;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.NumericNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.ValueNode;

/**
 * Helpers for Jackson trees, which represent every value here. Never modify a tree that has been
 * passed to other code: copy it first.
 */
public final class Json {
  public static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private static final Comparator<JsonNode> SCALARS_BY_VALUE = (a, b) -> sameScalar(a, b) ? 0 : 1;

  private Json() {}

  public static ObjectNode object() {
    return NODES.objectNode();
  }

  public static ObjectNode object(Map<String, String> entries) {
    ObjectNode object = object();
    entries.forEach(object::put);
    return object;
  }

  /** A new object that shares the node's fields. It is empty if the node is no object. */
  public static ObjectNode fieldsOf(JsonNode node) {
    return node instanceof ObjectNode fields ? object().setAll(fields) : object();
  }

  public static ArrayNode array() {
    return NODES.arrayNode();
  }

  public static JsonMapper mapper() {
    return Mapper.SHARED;
  }

  public static JsonNode parse(String text) {
    return mapper().readTree(text);
  }

  /** For what an API server sends. A value that is too deep is cut short: see {@link Nesting}. */
  public static JsonNode parse(byte[] utf8) {
    return JsonDecoder.decode(utf8);
  }

  /** The node's text if it is a string, and otherwise the empty string. */
  public static String text(JsonNode node) {
    return node.isString() ? node.stringValue() : "";
  }

  /** The texts of a list's items; none if the list is absent. */
  public static List<String> texts(JsonNode list) {
    return list.valueStream().map(Json::text).toList();
  }

  /** How many values the node is made of, itself included. */
  public static long valuesIn(JsonNode node) {
    long values = 1;
    for (JsonNode child : node) {
      values += valuesIn(child);
    }
    return values;
  }

  /** Whether Kubernetes would leave the value out: absent, null, false, 0, or empty. */
  public static boolean isZero(JsonNode node) {
    return node.isEmpty()
        && text(node).isEmpty()
        && node.doubleValue(0) == 0
        && !node.booleanValue(false);
  }

  /** Equality with numbers compared by value, since the API server returns 1.0 as 1. */
  public static boolean same(JsonNode a, JsonNode b) {
    return a.equals(SCALARS_BY_VALUE, b);
  }

  /** Whether {@code whole} equals {@code part}, ignoring extra keys in its objects at any depth. */
  public static boolean covers(JsonNode whole, JsonNode part) {
    if (part.isObject()) {
      return (whole.isObject() || whole.isMissingNode())
          && part.propertyStream()
              .allMatch(field -> covers(whole.path(field.getKey()), field.getValue()));
    }
    if (part.isArray()) {
      return whole.size() == part.size()
          && IntStream.range(0, part.size()).allMatch(i -> covers(whole.path(i), part.path(i)));
    }
    return part.isNull() || same(whole, part);
  }

  private static boolean sameScalar(JsonNode a, JsonNode b) {
    if (a.isIntegralNumber() && b.isIntegralNumber()) {
      return a.bigIntegerValue().equals(b.bigIntegerValue());
    }
    return (a.isNumber() && b.isNumber()) ? a.asDouble() == b.asDouble() : a.equals(b);
  }

  /** A holder class, so that code which only builds trees does not wait for a mapper to load. */
  private static final class Mapper {
    static final JsonMapper SHARED =
        JsonMapper.builder(
                JsonFactory.builder()
                    // Anything that was decoded must be writable, even when nested in another
                    // value.
                    .streamWriteConstraints(
                        StreamWriteConstraints.builder().maxNestingDepth(2 * Nesting.CUT).build())
                    .build())
            .nodeFactory(new KubernetesNumbers())
            .build();
  }

  /** Makes an integer a long if it fits, and else a double: the API server writes 1e19 in full. */
  private static final class KubernetesNumbers extends JsonNodeFactory {
    private static final long serialVersionUID = 1L;

    @Override
    public NumericNode numberNode(int value) {
      return numberNode((long) value);
    }

    @Override
    public ValueNode numberNode(BigInteger value) {
      return numberNode(value.doubleValue());
    }
  }
}
