package dev.jackdaw.core.document;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Decodes any JSON that an API server can store. One response holds the objects of many tenants, so
 * a single object must not fail the whole response, as it would under a parser's default limits.
 */
public final class JsonDecoder {
  /**
   * Interns keys, which saves time and memory. The table outlives the trees, so long keys are
   * refused.
   */
  private static final JsonFactory SHARING_KEYS =
      JsonFactory.builder().streamReadConstraints(withLongestKey(1024)).build();

  /** For keys that are long, or that collide in that table. */
  private static final JsonFactory ANY_KEYS =
      JsonFactory.builder()
          .streamReadConstraints(withLongestKey(Integer.MAX_VALUE))
          .disable(JsonFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
          .build();

  private JsonDecoder() {}

  /** Gives the reader a parser over the bytes. It may be called a second time, from the start. */
  public static <T> T read(byte[] utf8, Function<JsonParser, T> reader) {
    try (JsonParser parser = SHARING_KEYS.createParser(ObjectReadContext.empty(), utf8)) {
      return reader.apply(parser);
    } catch (StreamConstraintsException _) {
      try (JsonParser parser = ANY_KEYS.createParser(ObjectReadContext.empty(), utf8)) {
        return reader.apply(parser);
      }
    }
  }

  static JsonNode decode(byte[] utf8) {
    return read(
        utf8,
        parser -> {
          JsonNode value =
              parser.nextToken() == null
                  ? Json.NODES.missingNode()
                  : value(parser, Nesting.CUT, JsonDecoder::cut);
          requireEnd(parser);
          return value;
        });
  }

  /**
   * Decodes a list, but hands over its {@code items} one at a time, so that they need not all be in
   * memory together.
   *
   * @return the list's other fields
   */
  public static ObjectNode decodeList(byte[] utf8, Consumer<JsonNode> each) {
    var handedOver = new AtomicInteger();
    return read(
        utf8,
        parser -> {
          if (parser.nextToken() != JsonToken.START_OBJECT) {
            throw new StreamReadException(parser, "a list must be an object");
          }
          ObjectNode list = Json.object();
          int decoded = 0;
          for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            if (parser.nextToken() != JsonToken.START_ARRAY || !name.equals("items")) {
              list.set(name, value(parser, Nesting.CUT - 1, JsonDecoder::cut));
              continue;
            }
            while (parser.nextToken() != JsonToken.END_ARRAY) {
              JsonNode item = value(parser, Nesting.CUT - 2, JsonDecoder::cut);
              // A second reading skips what the first has handed over.
              if (++decoded > handedOver.get()) {
                each.accept(item);
                handedOver.set(decoded);
              }
            }
          }
          requireEnd(parser);
          return list;
        });
  }

  private static void requireEnd(JsonParser parser) {
    if (parser.nextToken() != null) {
      throw new StreamReadException(parser, "more follows the first value");
    }
  }

  private static JsonNode cut(JsonParser parser) {
    parser.skipChildren();
    return Json.NODES.nullNode();
  }

  /**
   * Reads the value that the parser stands at.
   *
   * @param deeper reads each map or list that lies below so many levels
   */
  public static JsonNode value(
      JsonParser parser, int levels, Function<JsonParser, JsonNode> deeper) {
    JsonToken token = parser.currentToken();
    if (token.isStructStart() && levels == 0) {
      return deeper.apply(parser);
    }
    return switch (token) {
      case START_OBJECT -> {
        ObjectNode object = Json.object();
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
          parser.nextToken();
          object.set(name, value(parser, levels - 1, deeper));
        }
        yield object;
      }
      case START_ARRAY -> {
        ArrayNode array = Json.array();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          array.add(value(parser, levels - 1, deeper));
        }
        yield array;
      }
      case VALUE_STRING -> Json.NODES.stringNode(parser.getString());
      case VALUE_NUMBER_INT ->
          parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
              ? Json.NODES.numberNode(parser.getDoubleValue())
              : Json.NODES.numberNode(parser.getLongValue());
      case VALUE_NUMBER_FLOAT -> Json.NODES.numberNode(parser.getDoubleValue());
      case VALUE_TRUE, VALUE_FALSE -> Json.NODES.booleanNode(parser.getBooleanValue());
      default -> Json.NODES.nullNode();
    };
  }

  private static StreamReadConstraints withLongestKey(int length) {
    return StreamReadConstraints.builder()
        .maxNestingDepth(Integer.MAX_VALUE)
        .maxNameLength(length)
        .build();
  }
}
