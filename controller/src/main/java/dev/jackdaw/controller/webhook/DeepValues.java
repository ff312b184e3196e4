package dev.jackdaw.controller.webhook;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.JsonDecoder;
import dev.jackdaw.core.document.Nesting;
import java.io.StringWriter;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/**
 * Carries an object of any depth through a conversion. Elsewhere an object past the {@link Nesting}
 * limit is cut short and set aside. Here that would lose data, and refusing the object would fail
 * every list of its kind. So its deepest parts are folded into strings, and unfolded afterwards.
 */
final class DeepValues {
  /** Takes whatever an API server can store. */
  static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(20_000)
                  .maxNameLength(Integer.MAX_VALUE)
                  .build())
          .streamWriteConstraints(StreamWriteConstraints.builder().maxNestingDepth(20_000).build())
          .disable(JsonFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
          .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
          .build();

  private static final int FOLD_AT = Nesting.LIMIT - 100;

  /** A mapping may move a folded value up, but not this far. */
  private static final int UNFOLD_FROM = FOLD_AT / 2;

  private static final String MARK = "jackdaw.dev/folded:";

  private DeepValues() {}

  static JsonNode read(JsonParser parser) {
    return JsonDecoder.value(parser, FOLD_AT, deep -> Json.NODES.stringNode(MARK + textOf(deep)));
  }

  static byte[] write(JsonNode object) {
    return Json.mapper()
        .writeValueAsBytes(Nesting.exceeds(object, UNFOLD_FROM) ? unfolded(object, 0) : object);
  }

  private static JsonNode unfolded(JsonNode value, int depth) {
    if (value.isObject()) {
      ObjectNode copy = Json.object();
      value.forEachEntry((name, field) -> copy.set(name, unfolded(field, depth + 1)));
      return copy;
    }
    if (value.isArray()) {
      ArrayNode copy = Json.array();
      value.forEach(item -> copy.add(unfolded(item, depth + 1)));
      return copy;
    }
    if (depth < UNFOLD_FROM || !Json.text(value).startsWith(MARK)) {
      return value;
    }
    // A user may have written the mark too, so what follows it is not taken on trust.
    String text = Json.text(value).substring(MARK.length());
    try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), text)) {
      parser.nextToken();
      return parser.isExpectedStartObjectToken() || parser.isExpectedStartArrayToken()
          ? Json.NODES.rawValueNode(new RawValue(textOf(parser)))
          : value;
    } catch (JacksonException _) {
      return value;
    }
  }

  private static String textOf(JsonParser parser) {
    var text = new StringWriter();
    try (JsonGenerator copy = JSON.createGenerator(ObjectWriteContext.empty(), text)) {
      copy.copyCurrentStructure(parser);
    }
    return text.toString();
  }
}
