package dev.jackdaw.core.crd;

import static dev.jackdaw.core.schema.Schemas.typed;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.Schemas;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Puts the schema of an instance's status together from those of its leaves. */
public final class StatusSchema {
  // kro gives these places another type. The descriptions let an update find them again.
  private static final String MIXED_ITEMS = "The items of this list differ in type";
  private static final String OWN_STATE = "The state is the controller's, and always a string";

  private StatusSchema() {}

  /** The author's fields, with the two that the controller writes. */
  public static ObjectNode of(Map<String, JsonNode> fields) {
    ObjectNode status = object(fields);
    ObjectNode properties = status.withObjectProperty("properties");
    JsonNode state = properties.path("state");
    if (state.isMissingNode()) {
      properties.set("state", typed("string"));
    } else if (!holdsAnyString(state)) {
      properties.set("state", typed("string").put("description", OWN_STATE));
    }
    properties.set("conditions", conditions());
    return status;
  }

  /** Whether this is the schema of an instance's status, going by the controller's two fields. */
  public static boolean isOfInstance(JsonNode status) {
    return status.path("properties").has("state")
        && status.at("/properties/conditions").equals(conditions());
  }

  public static ObjectNode object(Map<String, JsonNode> fields) {
    ObjectNode object = typed("object");
    if (!fields.isEmpty()) {
      object.putObject("properties").setAll(fields);
    }
    return object;
  }

  /** A list, with one item schema that admits all of {@code items}, which is not empty. */
  public static ObjectNode list(List<JsonNode> items) {
    return Schemas.listOf(items.stream().reduce(StatusSchema::unite).orElseThrow());
  }

  /** Whether kro would have given this part of a status some other type. */
  static boolean departsFromKro(JsonNode schema) {
    String description = Json.text(schema.path("description"));
    return description.equals(MIXED_ITEMS) || description.equals(OWN_STATE);
  }

  private static JsonNode unite(JsonNode a, JsonNode b) {
    if (!a.path("type").equals(b.path("type"))
        || a.has("additionalProperties") != b.has("additionalProperties")) {
      return Schemas.anyValue().put("description", MIXED_ITEMS);
    }
    var united = (ObjectNode) a.deepCopy();
    if (!a.path("format").equals(b.path("format"))) {
      united.remove(List.of("format", "description"));
    }
    if (b.has(Schemas.PRESERVE)) {
      united.put(Schemas.PRESERVE, true);
    }
    uniteChild(united, "items", b.path("items"));
    uniteChild(united, "additionalProperties", b.path("additionalProperties"));
    b.path("properties")
        .forEachEntry(
            (name, field) -> uniteChild(united.withObjectProperty("properties"), name, field));
    return united;
  }

  private static void uniteChild(ObjectNode parent, String key, JsonNode other) {
    if (!other.isMissingNode()) {
      parent.set(key, parent.has(key) ? unite(parent.path(key), other) : other);
    }
  }

  private static boolean holdsAnyString(JsonNode schema) {
    return !schema.has("type")
        || (Json.text(schema.path("type")).equals("string") && !schema.has("format"));
  }

  private static ObjectNode conditions() {
    ObjectNode condition =
        Schemas.objectOfStrings("type", "status", "reason", "message", "lastTransitionTime");
    condition.withObjectProperty("properties").set("observedGeneration", typed("integer"));
    return Schemas.listOf(condition);
  }
}
