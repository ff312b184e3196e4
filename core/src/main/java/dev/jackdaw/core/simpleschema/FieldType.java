package dev.jackdaw.core.simpleschema;

import dev.jackdaw.core.schema.Schemas;
import java.util.SortedMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A type with its markers applied. Uses of a custom type share its subtrees, so its size and depth
 * when written out are known before anything pays for them.
 *
 * @param required whether a field of this type is required in its parent
 * @param defaulted whether it was given a default, even a null one, which the schema cannot hold
 * @param bytes about the length of the schema as JSON
 */
record FieldType(ObjectNode schema, boolean required, boolean defaulted, long bytes, int depth) {
  private static final int BYTES_PER_LEVEL = "{\"type\":\"array\"}".length();

  /** Stands in for a type that has been reported, and lets every use of the field pass. */
  static final FieldType BROKEN = leaf(Schemas.anyValue());

  static FieldType object(SortedMap<String, FieldType> fields) {
    ObjectNode schema = Schemas.typed("object");
    long bytes = BYTES_PER_LEVEL;
    int depth = 0;
    for (var entry : fields.entrySet()) {
      FieldType field = entry.getValue();
      schema.withObjectProperty("properties").set(entry.getKey(), field.schema);
      if (field.required) {
        schema.withArrayProperty("required").add(entry.getKey());
      }
      bytes += entry.getKey().length() + field.bytes;
      depth = Math.max(depth, field.depth);
    }
    // The API server defaults a field only if its parent is there, so supply the parent too.
    boolean defaulted =
        !schema.has("required") && fields.values().stream().anyMatch(FieldType::defaulted);
    if (defaulted) {
      schema.putObject("default");
    }
    return new FieldType(schema, false, defaulted, bytes, depth + 1);
  }

  FieldType in(String container) {
    ObjectNode outer =
        container.equals(TypeExpression.LIST) ? Schemas.listOf(schema) : Schemas.mapOf(schema);
    return new FieldType(outer, false, false, bytes + BYTES_PER_LEVEL, depth + 1);
  }

  /** A type whose schema was not built up from declarations. */
  static FieldType of(ObjectNode schema) {
    return new FieldType(schema, false, false, schema.toString().length(), depthOf(schema));
  }

  private static int depthOf(JsonNode schema) {
    return 1
        + Stream.concat(
                schema.path("properties").valueStream(),
                Stream.of("items", "additionalProperties").filter(schema::has).map(schema::path))
            .mapToInt(FieldType::depthOf)
            .max()
            .orElse(0);
  }

  static FieldType leaf(ObjectNode schema) {
    return new FieldType(schema, false, false, BYTES_PER_LEVEL, 1);
  }
}
