package dev.jackdaw.core.simpleschema;

import static java.util.stream.Collectors.joining;

import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Recognises a field that is written in OpenAPI's nested form, and words it as one line. */
record OpenApiStyleCheck(Predicate<String> seemsAType) {
  private static final List<String> MARKERS =
      List.of(
          "default",
          "required",
          "description",
          "enum",
          "pattern",
          "minimum",
          "maximum",
          "minLength",
          "maxLength",
          "minItems",
          "maxItems",
          "uniqueItems");
  private static final List<String> OTHER_KEYWORDS =
      List.of("type", "items", "properties", "additionalProperties", "format", "nullable", "title");

  private static final List<String> TYPES_OF_ITS_OWN = List.of("array", "number");

  /** Empty if the map can be an object whose fields merely have the names of OpenAPI's keywords. */
  Optional<Diagnostic> mistakeIn(JsonNode map, FieldPath path) {
    JsonNode type = map.path("type");
    if (!type.isString()
        || type.stringValue().contains("|")
        || !map.propertyNames().stream().allMatch(OpenApiStyleCheck::isKeyword)
        || !(declares(type, path) || TYPES_OF_ITS_OWN.contains(type.stringValue()))
        || declares(map, path)
        || map.size() == 1) {
      return Optional.empty();
    }
    String name = new Declaration("", path).fieldName();
    String message =
        "`%s` is written as in OpenAPI, but a field's type and markers go on one line"
            .formatted(name);
    var mistake = new Diagnostic(Code.TYPE_MISMATCH, new Place.Key(path), message);
    return Optional.of(mistake.withHint(hintFor(name, map)));
  }

  private static boolean isKeyword(String key) {
    return MARKERS.contains(key) || OTHER_KEYWORDS.contains(key) || key.startsWith("x-kubernetes-");
  }

  private boolean declares(JsonNode value, FieldPath path) {
    if (value.isObject()) {
      return value.valueStream().allMatch(field -> declares(field, path));
    }
    return TypeExpression.parse(new Declaration(Json.text(value), path), new Findings())
        .filter(type -> seemsAType.test(type.name()))
        .isPresent();
  }

  private static String hintFor(String name, JsonNode map) {
    if (map.has("properties")) {
      return "put its fields directly under `%s`, each as `name: type | markers`".formatted(name);
    }
    if (map.findValue("properties") != null) {
      return "declare its items under `types`, and write a list of them as \"[]Name\"";
    }
    String markers =
        MARKERS.stream()
            .filter(map::hasNonNull)
            .map(marker -> marker + "=" + valueOf(marker, map.path(marker)))
            .collect(joining(" "));
    String line = typeOf(map) + (markers.isEmpty() ? "" : " | " + markers);
    boolean needsQuotes = line.startsWith("[") || Stream.of(": ", " #").anyMatch(line::contains);
    return "write `%s: %s`"
        .formatted(name, needsQuotes ? "'" + line.replace("'", "''") + "'" : line);
  }

  private static String typeOf(JsonNode schema) {
    String type = Json.text(schema.isString() ? schema : schema.path("type"));
    if (type.equals("array") && schema.has("items")) {
      return "[]" + typeOf(schema.path("items"));
    }
    if (schema.path("additionalProperties").isObject()) {
      return "map[string]" + typeOf(schema.path("additionalProperties"));
    }
    return Map.of("number", "float", "", "object").getOrDefault(type, type);
  }

  private static String valueOf(String marker, JsonNode value) {
    if (marker.equals("enum") && value.isArray()) {
      String items =
          value.valueStream().map(one -> one.stringValue(one.toString())).collect(joining(","));
      return Json.NODES.stringNode(items).toString();
    }
    return value.toString();
  }
}
