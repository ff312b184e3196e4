package dev.jackdaw.authoring.schema;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.KubernetesTypes;
import dev.jackdaw.core.schema.Schema;
import dev.jackdaw.core.schema.Schemas;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What a field's schema says, in words. */
public record FieldDocs(Schema schema, boolean listedAsRequired) {
  static final List<String> BOUNDS =
      List.of(
          "enum",
          "minimum",
          "maximum",
          "minLength",
          "maxLength",
          "pattern",
          "minItems",
          "maxItems");

  public static FieldDocs of(Schema parent, String name) {
    return new FieldDocs(
        parent.property(name).orElseThrow(),
        Json.texts(parent.json().path("required")).contains(name));
  }

  static Schema sectionOf(Api api, String name) {
    return api.kind().schema().property(name).orElse(Schema.of(Json.object()));
  }

  /** What the definition asks of an instance's name. */
  static FieldDocs ofName(Api api) {
    JsonNode name =
        api.crd().at("/spec/versions/0/schema/openAPIV3Schema/properties/metadata/properties/name");
    ObjectNode metadata = Schemas.objectOfStrings("name");
    if (name.isObject()) {
      metadata.withObjectProperty("properties").set("name", name);
    }
    return of(Schema.of(metadata), "name");
  }

  /** None for one of Kubernetes' types, which may have thousands and has its own manual. */
  static List<String> fieldsOf(Schema schema) {
    return KubernetesTypes.nameOf(schema).isPresent() ? List.of() : schema.propertyNames();
  }

  /** A field with a default is never required, because defaults are applied before validation. */
  public boolean isRequired() {
    return listedAsRequired && !schema.json().has("default");
  }

  String description() {
    return Json.text(schema.json().path("description"));
  }

  /** As SimpleSchema writes it. */
  public String type() {
    return typeOf(schema);
  }

  /** For example {@code minimum 1}. */
  public List<String> constraints() {
    var constraints = new ArrayList<String>();
    for (String keyword : BOUNDS) {
      JsonNode value = schema.json().path(keyword);
      if (!value.isMissingNode() && !Json.text(value).equals(KubernetesTypes.QUANTITY_PATTERN)) {
        constraints.add(
            keyword + " " + (value.isString() ? value.stringValue() : value.toString()));
      }
    }
    if (schema.listType().equals("set")) {
      constraints.add("unique items");
    }
    for (JsonNode rule : schema.json().path("x-kubernetes-validations")) {
      String source = Json.text(rule.path("rule"));
      constraints.add(source.equals("self == oldSelf") ? "immutable" : "rule " + source);
    }
    return constraints;
  }

  private static String typeOf(Schema schema) {
    return KubernetesTypes.nameOf(schema)
        .or(() -> schema.items().map(items -> "[]" + typeOf(items)))
        .or(() -> schema.additionalProperties().map(values -> "map[string]" + typeOf(values)))
        .orElse(schema.type().isEmpty() ? "any" : schema.type());
  }
}
