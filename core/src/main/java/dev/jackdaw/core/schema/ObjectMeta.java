package dev.jackdaw.core.schema;

import static dev.jackdaw.core.schema.Schemas.typed;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The {@code metadata} that every object has. */
public final class ObjectMeta {
  /** As the API server publishes it, with references expanded and without descriptions. */
  public static final JsonNode SCHEMA = schema();

  private ObjectMeta() {}

  private static JsonNode schema() {
    ObjectNode schema = typed("object");
    schema
        .putObject("properties")
        .set("annotations", Schemas.mapOf(typed("string")))
        .set("creationTimestamp", time())
        .set("deletionGracePeriodSeconds", int64())
        .set("deletionTimestamp", time())
        .set("finalizers", list("set", typed("string")))
        .set("generateName", typed("string"))
        .set("generation", int64())
        .set("labels", Schemas.mapOf(typed("string")))
        .set("managedFields", list("atomic", managedFieldsEntry()))
        .set("name", typed("string"))
        .set("namespace", typed("string"))
        .set("ownerReferences", ownerReferences())
        .set("resourceVersion", typed("string"))
        .set("selfLink", typed("string"))
        .set("uid", typed("string"));
    return schema;
  }

  private static ObjectNode managedFieldsEntry() {
    ObjectNode entry =
        Schemas.objectOfStrings("apiVersion", "fieldsType", "manager", "operation", "subresource");
    entry.withObjectProperty("properties").set("fieldsV1", typed("object"));
    entry.withObjectProperty("properties").set("time", time());
    return entry;
  }

  private static ObjectNode ownerReferences() {
    ObjectNode owner = Schemas.objectOfStrings("apiVersion", "kind", "name", "uid");
    owner.withObjectProperty("properties").set("blockOwnerDeletion", typed("boolean"));
    owner.withObjectProperty("properties").set("controller", typed("boolean"));
    owner.putArray("required").add("apiVersion").add("kind").add("name").add("uid");
    ObjectNode owners = list("map", owner);
    owners.putArray(Schemas.LIST_MAP_KEYS).add("uid");
    return owners;
  }

  private static ObjectNode list(String listType, JsonNode items) {
    return typed("array").put(Schemas.LIST_TYPE, listType).set("items", items);
  }

  private static ObjectNode time() {
    return typed("string").put("format", "date-time");
  }

  private static ObjectNode int64() {
    return typed("integer").put("format", "int64");
  }
}
