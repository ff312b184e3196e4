package dev.jackdaw.core.schema;

import dev.jackdaw.core.document.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The {@code metadata} that every object has. */
public final class ObjectMeta {
  /** As the API server publishes it, with references expanded and without descriptions. */
  public static final JsonNode SCHEMA = schema();

  private ObjectMeta() {}

  private static JsonNode schema() {
    ObjectNode schema = type("object");
    schema
        .putObject("properties")
        .set("annotations", stringMap())
        .set("creationTimestamp", time())
        .set("deletionGracePeriodSeconds", int64())
        .set("deletionTimestamp", time())
        .set("finalizers", list("set", type("string")))
        .set("generateName", type("string"))
        .set("generation", int64())
        .set("labels", stringMap())
        .set("managedFields", list("atomic", managedFieldsEntry()))
        .set("name", type("string"))
        .set("namespace", type("string"))
        .set("ownerReferences", ownerReferences())
        .set("resourceVersion", type("string"))
        .set("selfLink", type("string"))
        .set("uid", type("string"));
    return schema;
  }

  private static ObjectNode managedFieldsEntry() {
    ObjectNode entry = strings("apiVersion", "fieldsType", "manager", "operation", "subresource");
    entry.withObjectProperty("properties").set("fieldsV1", type("object"));
    entry.withObjectProperty("properties").set("time", time());
    return entry;
  }

  private static ObjectNode ownerReferences() {
    ObjectNode owner = strings("apiVersion", "kind", "name", "uid");
    owner.withObjectProperty("properties").set("blockOwnerDeletion", type("boolean"));
    owner.withObjectProperty("properties").set("controller", type("boolean"));
    owner.putArray("required").add("apiVersion").add("kind").add("name").add("uid");
    ObjectNode owners = list("map", owner);
    owners.putArray("x-kubernetes-list-map-keys").add("uid");
    return owners;
  }

  private static ObjectNode strings(String... names) {
    ObjectNode object = type("object");
    for (String name : names) {
      object.withObjectProperty("properties").set(name, type("string"));
    }
    return object;
  }

  private static ObjectNode list(String listType, JsonNode items) {
    return type("array").put("x-kubernetes-list-type", listType).set("items", items);
  }

  private static ObjectNode stringMap() {
    return type("object").set("additionalProperties", type("string"));
  }

  private static ObjectNode time() {
    return type("string").put("format", "date-time");
  }

  private static ObjectNode int64() {
    return type("integer").put("format", "int64");
  }

  private static ObjectNode type(String type) {
    return Json.object().put("type", type);
  }
}
