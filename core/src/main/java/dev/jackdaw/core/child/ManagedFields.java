package dev.jackdaw.core.child;

import dev.jackdaw.core.document.Json;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads and trims {@code metadata.managedFields}, which is often half of an object's size. */
public final class ManagedFields {
  private static final String KEY = "managedFields";

  private ManagedFields() {}

  /** The fields that the manager last applied, in the {@code FieldsV1} form, or a missing node. */
  public static JsonNode appliedBy(String manager, JsonNode object) {
    return applyEntries(manager, object)
        .findFirst()
        .map(entry -> entry.path("fieldsV1"))
        .orElse(Json.NODES.missingNode());
  }

  /**
   * As {@link #appliedBy}, but the whole spec counts if it was applied at another version than the
   * object was read at. The entry then names other fields, and an apply that repeated only those
   * would remove the rest.
   */
  static JsonNode appliedAtItsVersionBy(String manager, JsonNode object) {
    JsonNode fields = appliedBy(manager, object);
    if (!fields.has("f:spec")
        || applyEntries(manager, object)
            .map(entry -> entry.path("apiVersion"))
            .allMatch(
                one ->
                    one.isMissingNode()
                        || !object.has("apiVersion")
                        || one.equals(object.path("apiVersion")))) {
      return fields;
    }
    return Json.fieldsOf(fields).set("f:spec", Json.object());
  }

  /** The object with no entry but the manager's own. */
  public static ObjectNode keeping(String manager, ObjectNode object) {
    ObjectNode trimmed = without(object);
    applyEntries(manager, object)
        .forEach(entry -> trimmed.withObjectProperty("metadata").withArrayProperty(KEY).add(entry));
    return trimmed;
  }

  public static ObjectNode without(ObjectNode object) {
    ObjectNode copy = Json.object().setAll(object);
    if (object.get("metadata") instanceof ObjectNode metadata) {
      copy.putObject("metadata").setAll(metadata).remove(KEY);
    }
    return copy;
  }

  private static Stream<JsonNode> applyEntries(String manager, JsonNode object) {
    return object
        .path("metadata")
        .path(KEY)
        .valueStream()
        .filter(
            entry ->
                (manager.endsWith("/") || manager.endsWith("."))
                    ? Json.text(entry.path("manager")).startsWith(manager)
                    : Json.text(entry.path("manager")).equals(manager))
        .filter(entry -> Json.text(entry.path("operation")).equals("Apply"))
        .filter(entry -> !entry.has("subresource"));
  }
}
