package dev.jackdaw.core.schema;

import dev.jackdaw.core.document.Json;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A view of one OpenAPI v3 schema that follows references as it is walked, so that a recursive
 * schema costs only what is visited.
 */
public final class Schema {
  private static final String COMPONENT_PREFIX = "#/components/schemas/";

  private final JsonNode json;
  private final JsonNode components;
  private final String component;

  private Schema(JsonNode json, JsonNode components, String component) {
    this.component = component;
    this.json = json;
    this.components = components;
  }

  /** A schema that holds no references, as in a CRD. */
  public static Schema of(JsonNode json) {
    return of(json, Json.NODES.missingNode());
  }

  /** A schema whose references point into {@code components}, a map from name to schema. */
  public static Schema of(JsonNode json, JsonNode components) {
    // Kubernetes wraps a reference in allOf when the field adds a description or a default.
    JsonNode wrapped = json.path("allOf").size() == 1 ? json.path("allOf").path(0) : json;
    String reference = Json.text(wrapped.path("$ref"));
    return reference.startsWith(COMPONENT_PREFIX)
        ? named(reference.substring(COMPONENT_PREFIX.length()), components)
        : new Schema(json, components, "");
  }

  static Schema named(String component, JsonNode components) {
    return new Schema(components.path(component), components, component);
  }

  /** The same schema, without the components that it never refers to, so that they can be freed. */
  public Schema withoutUnusedComponents() {
    ObjectNode used = Json.object();
    collectComponents(json, used);
    return new Schema(json, used, component);
  }

  private void collectComponents(JsonNode part, ObjectNode used) {
    Schema target = nested(part);
    if (components.has(target.component) && !used.has(target.component)) {
      used.set(target.component, target.json);
      collectComponents(target.json, used);
    }
    part.forEach(inner -> collectComponents(inner, used));
  }

  /** The name by which a reference led here, or the empty string. */
  String component() {
    return component;
  }

  /** The keywords of this level, for those that have no method here. */
  public JsonNode json() {
    return json;
  }

  /** A schema nested in this one, such as a branch of {@code oneOf}. */
  public Schema nested(JsonNode part) {
    return of(part, components);
  }

  /** The declared type, or the empty string. */
  public String type() {
    return Json.text(json.path("type"));
  }

  public String format() {
    return Json.text(json.path("format"));
  }

  public List<String> propertyNames() {
    return List.copyOf(json.path("properties").propertyNames());
  }

  public Optional<Schema> property(String name) {
    return nestedIfPresent(json.path("properties").path(name));
  }

  /** A property's own description, or else that of the type that it refers to. */
  public String descriptionOf(String name) {
    return json.path("properties")
        .path(name)
        .path("description")
        .stringValueOpt()
        .or(() -> property(name).map(type -> Json.text(type.json.path("description"))))
        .orElse("");
  }

  /** The schema of the value under a key: a declared property's, or else that of a map's values. */
  public Optional<Schema> field(String name) {
    return property(name).or(this::additionalProperties);
  }

  public Optional<Schema> items() {
    return nestedIfPresent(json.path("items"));
  }

  /** The schema of a map's values. Empty for {@code additionalProperties: true} too. */
  public Optional<Schema> additionalProperties() {
    return nestedIfPresent(json.path("additionalProperties"));
  }

  public boolean preservesUnknownFields() {
    return flag(Schemas.PRESERVE);
  }

  /** Whether it has {@code additionalProperties: true}. */
  public boolean allowsAnyKey() {
    return flag("additionalProperties");
  }

  public boolean isIntOrString() {
    return flag(Schemas.INT_OR_STRING) || format().equals("int-or-string");
  }

  public boolean isEmbeddedResource() {
    return flag("x-kubernetes-embedded-resource");
  }

  public boolean isNullable() {
    return flag("nullable");
  }

  public String listType() {
    return Json.text(json.path(Schemas.LIST_TYPE));
  }

  public List<String> listMapKeys() {
    return Json.texts(json.path(Schemas.LIST_MAP_KEYS));
  }

  private boolean flag(String keyword) {
    return json.path(keyword).booleanValue(false);
  }

  private Optional<Schema> nestedIfPresent(JsonNode part) {
    return part.isObject() ? Optional.of(nested(part)) : Optional.empty();
  }
}
