package dev.jackdaw.core.schema;

import dev.jackdaw.core.document.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Builds the JSON of small OpenAPI schemas. */
public final class Schemas {
  public static final String PRESERVE = "x-kubernetes-preserve-unknown-fields";
  public static final String INT_OR_STRING = "x-kubernetes-int-or-string";
  public static final String LIST_TYPE = "x-kubernetes-list-type";
  public static final String LIST_MAP_KEYS = "x-kubernetes-list-map-keys";

  private Schemas() {}

  /** The name that OpenAPI has for a value's type. */
  public static String typeOf(JsonNode value) {
    return switch (value.getNodeType()) {
      case OBJECT, POJO -> "object";
      case ARRAY -> "array";
      case STRING, BINARY -> "string";
      case BOOLEAN -> "boolean";
      case NUMBER -> value.isIntegralNumber() ? "integer" : "number";
      case NULL, MISSING -> "null";
    };
  }

  public static ObjectNode typed(String type) {
    return Json.object().put("type", type);
  }

  public static ObjectNode anyValue() {
    return Json.object().put(PRESERVE, true);
  }

  public static ObjectNode anyObject() {
    return typed("object").put(PRESERVE, true);
  }

  public static ObjectNode listOf(JsonNode items) {
    return typed("array").set("items", items);
  }

  public static ObjectNode mapOf(JsonNode values) {
    return typed("object").set("additionalProperties", values);
  }

  /** An object with a string field for each name. */
  public static ObjectNode objectOfStrings(String... names) {
    ObjectNode object = typed("object");
    for (String name : names) {
      object.withObjectProperty("properties").set(name, typed("string"));
    }
    return object;
  }
}
