package dev.jackdaw.core.crd;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.Schemas;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Finds where the API server, going by one schema, alters values that were given under another. */
public final class LostFields {
  private final List<String> found = new ArrayList<>();

  private LostFields() {}

  /** Takes two schemas of an instance's spec. */
  static List<String> between(JsonNode old, JsonNode now) {
    var lost = new LostFields();
    lost.compare("spec", old, now);
    return List.copyOf(lost.found);
  }

  /** Whether a value of the old field is one of the new, leaving aside what is within it. */
  public static boolean hasRoomFor(JsonNode old, JsonNode now) {
    String was = Json.text(old.path("type"));
    if (now.has(Schemas.INT_OR_STRING)) {
      return old.has(Schemas.INT_OR_STRING) || was.equals("integer") || was.equals("string");
    }
    if (!now.has("type")) {
      return true;
    }
    String is = Json.text(now.path("type"));
    return (was.equals(is) || (was.equals("integer") && is.equals("number")))
        && (keepsAnyKey(now)
            || (!keepsAnyKey(old)
                && old.has("additionalProperties") == now.has("additionalProperties")));
  }

  static boolean keepsAnyKey(JsonNode schema) {
    return schema.path(Schemas.PRESERVE).booleanValue(false);
  }

  private void compare(String path, JsonNode old, JsonNode now) {
    if (!hasRoomFor(old, now)) {
      found.add(path + " changed type");
      return;
    }
    for (String name : old.path("properties").propertyNames()) {
      JsonNode was = old.path("properties").path(name);
      JsonNode field = now.path("properties").path(name);
      if (field.isMissingNode() && !keepsAnyKey(now)) {
        found.add("%s.%s was removed".formatted(path, name));
      } else if (!was.has("default") && hasOwnDefault(field)) {
        found.add("%s.%s gained a default".formatted(path, name));
      } else {
        compare(path + "." + name, was, field);
      }
    }
    for (String inner : List.of("items", "additionalProperties")) {
      if (old.has(inner) && now.has(inner)) {
        compare(path + "[*]", old.path(inner), now.path(inner));
      }
    }
  }

  /** An object's empty default only lets those of its fields apply. */
  private static boolean hasOwnDefault(JsonNode field) {
    return field.has("default") && !(field.has("properties") && field.path("default").isEmpty());
  }
}
