package dev.jackdaw.authoring.schema;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.schema.Schema;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes schemas in draft-07, which is the draft that YAML editors support best. */
public final class JsonSchema {
  private static final List<String> SHARED_KEYWORDS =
      Stream.concat(
              Stream.of("type", "description", "default", "minProperties", "maxProperties"),
              FieldDocs.BOUNDS.stream())
          .toList();

  private JsonSchema() {}

  public static ObjectNode of(List<Api> apis) {
    ObjectNode root = root();
    List<ObjectNode> schemas =
        apis.stream()
            .flatMap(api -> api.versions().served().stream().map(version -> of(api, version)))
            .toList();
    if (schemas.size() == 1) {
      return root.setAll(schemas.getFirst());
    }
    root.putArray("oneOf").addAll(schemas);
    return root;
  }

  /** The schema of one of our own file formats. */
  public static ObjectNode of(String title, Schema format) {
    return root().put("title", title).setAll(converted(format));
  }

  private static ObjectNode root() {
    return Json.object().put("$schema", "http://json-schema.org/draft-07/schema#");
  }

  private static ObjectNode of(Api api, KindSchema version) {
    ApiKind kind = version.type().kind();
    ObjectNode schema =
        Json.object()
            .put("title", kind.kind())
            .put("type", "object")
            .put("additionalProperties", false);
    ArrayNode required = schema.putArray("required").add("apiVersion").add("kind").add("metadata");
    ObjectNode fields = schema.putObject("properties");
    fields.putObject("apiVersion").put("const", kind.apiVersion());
    fields.putObject("kind").put("const", kind.kind());
    ObjectNode metadata =
        fields.putObject("metadata").put("type", "object").putObject("properties");
    metadata.set("name", converted(FieldDocs.ofName(api).schema()));
    metadata.putObject("namespace").put("type", "string");
    fields.set("spec", converted(FieldDocs.of(version.schema(), "spec").schema()));
    fields.putObject("status").put("type", "object");
    if (FieldDocs.of(version.schema(), "spec").isRequired()) {
      required.add("spec");
    }
    return schema;
  }

  private static ObjectNode converted(Schema schema) {
    ObjectNode converted = Json.object();
    SHARED_KEYWORDS.forEach(
        keyword ->
            schema.json().optional(keyword).ifPresent(value -> converted.set(keyword, value)));
    if (schema.isIntOrString()) {
      converted.putArray("type").add("integer").add("string");
    }
    if (schema.isNullable() && !schema.type().isEmpty()) {
      converted.putArray("type").add(schema.type()).add("null");
    }
    for (String name : schema.propertyNames()) {
      FieldDocs field = FieldDocs.of(schema, name);
      converted
          .withObjectProperty("properties")
          .set(
              name,
              schema.json().path("properties").path(name).equals(KindFormats.NESTED_NODES)
                  ? Json.object().put("$ref", "#/properties/spec/properties/nodes")
                  : converted(field.schema()));
      if (field.isRequired()) {
        converted.withArrayProperty("required").add(name);
      }
    }
    schema.items().ifPresent(items -> converted.set("items", converted(items)));
    if (schema.listType().equals("set")) {
      converted.put("uniqueItems", true);
    }
    if (schema.type().equals("object") && !schema.preservesUnknownFields()) {
      converted.set(
          "additionalProperties",
          schema
              .additionalProperties()
              .<JsonNode>map(JsonSchema::converted)
              .orElse(Json.NODES.booleanNode(false)));
    }
    return converted;
  }
}
