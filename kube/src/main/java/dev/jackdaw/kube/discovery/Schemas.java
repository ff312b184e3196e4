package dev.jackdaw.kube.discovery;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.OpenApi;
import dev.jackdaw.core.schema.Schema;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** One group-version's OpenAPI document, without its paths, and usually without its prose. */
final class Schemas {
  private final byte[] document;
  private final Map<ApiKind, Optional<Schema>> converted = new ConcurrentHashMap<>();

  Schemas(byte[] published, boolean keepsDescriptions) {
    document = trimmed(published, keepsDescriptions);
  }

  Optional<Schema> of(ApiKind kind) {
    return converted.computeIfAbsent(
        kind,
        _ -> OpenApi.schemaOf(Json.parse(document), kind).map(Schema::withoutUnusedComponents));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Schemas schemas && Arrays.equals(document, schemas.document);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(document);
  }

  private static byte[] trimmed(byte[] published, boolean keepsDescriptions) {
    var kept = new ByteArrayOutputStream();
    try (JsonParser in = Json.mapper().createParser(published);
        JsonGenerator out = Json.mapper().createGenerator(kept)) {
      while (in.nextToken() != null) {
        if (in.currentToken() != JsonToken.PROPERTY_NAME) {
          out.copyCurrentEvent(in);
          continue;
        }
        String name = in.currentName();
        boolean isTopLevel = in.streamReadContext().getNestingDepth() == 1;
        // A field that is itself called "description" has a schema for its value.
        boolean isProse = in.nextToken() == JsonToken.VALUE_STRING && name.equals("description");
        if ((isProse && !keepsDescriptions) || (isTopLevel && name.equals("paths"))) {
          in.skipChildren();
        } else {
          out.writeName(name);
          out.copyCurrentEvent(in);
        }
      }
    }
    return kept.toByteArray();
  }
}
