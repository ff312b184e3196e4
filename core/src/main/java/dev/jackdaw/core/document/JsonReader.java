package dev.jackdaw.core.document;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;

/** Reads JSON objects that follow one another with no separator, which YAML does not allow. */
final class JsonReader {
  private static final JsonFactory PARSERS = new JsonFactory();

  private final JsonParser parser;
  private final ReadLimits limits = new ReadLimits();

  private JsonReader(JsonParser parser) {
    this.parser = parser;
  }

  /** Empty if the text is not JSON, though it may still be YAML in flow style. */
  static Optional<List<Document>> read(Source source) {
    char[] text = source.text().toCharArray();
    try (JsonParser parser = PARSERS.createParser(ObjectReadContext.empty(), text)) {
      var reader = new JsonReader(parser);
      var documents = new ArrayList<Document>();
      while (parser.nextToken() != null) {
        reader.limits.countDocument(reader.tokenStart());
        documents.add(new Document(source, reader.value(0)));
      }
      return Optional.of(List.copyOf(documents));
    } catch (JacksonException notJson) {
      return Optional.empty();
    }
  }

  private PositionedValue value(int depth) {
    int start = tokenStart();
    limits.count(depth, 0, start);
    if (parser.isExpectedStartObjectToken()) {
      var fields = new LinkedHashMap<String, PositionedValue.Field>();
      for (String name = parser.nextName(); name != null; name = parser.nextName()) {
        int keyStart = tokenStart();
        parser.nextToken();
        fields.put(
            name,
            new PositionedValue.Field(keyStart, keyStart + name.length() + 2, value(depth + 1)));
      }
      return PositionedValue.map(fields, start, tokenStart() + 1);
    }
    if (parser.isExpectedStartArrayToken()) {
      var items = new ArrayList<PositionedValue>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        items.add(value(depth + 1));
      }
      return PositionedValue.list(items, start, tokenStart() + 1);
    }
    String text = parser.getString();
    if (parser.hasToken(JsonToken.VALUE_STRING)) {
      int end = (int) parser.currentLocation().getCharOffset();
      return PositionedValue.scalar(Json.NODES.stringNode(text), start, end);
    }
    JsonNode value = Scalars.throughJson(Scalars.resolve(text));
    if (value.isString()) {
      throw ReadFailure.malformed("this number is too large", start, start + text.length());
    }
    return PositionedValue.scalar(value, start, start + text.length());
  }

  private int tokenStart() {
    return (int) parser.currentTokenLocation().getCharOffset();
  }
}
