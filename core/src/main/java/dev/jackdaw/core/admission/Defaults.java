package dev.jackdaw.core.admission;

import dev.jackdaw.core.schema.Schema;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Fills in defaults. A null where the schema allows none counts as absent. */
public final class Defaults {
  private Defaults() {}

  /** Changes {@code value} in place. */
  public static void apply(JsonNode value, Schema schema) {
    if (value instanceof ObjectNode object) {
      for (String name : schema.propertyNames()) {
        if (!object.has(name)) {
          schema.property(name).flatMap(Defaults::of).ifPresent(given -> object.set(name, given));
        }
      }
      for (String name : List.copyOf(object.propertyNames())) {
        schema.field(name).ifPresent(field -> applyToField(object, name, field));
      }
    } else if (value instanceof ArrayNode list) {
      schema.items().ifPresent(items -> applyToItems(list, items));
    }
  }

  private static void applyToField(ObjectNode object, String name, Schema field) {
    if (object.path(name).isNull() && !field.isNullable()) {
      of(field).ifPresentOrElse(given -> object.set(name, given), () -> object.remove(name));
    }
    apply(object.path(name), field);
  }

  private static void applyToItems(ArrayNode list, Schema items) {
    for (int i = 0; i < list.size(); i++) {
      if (list.path(i).isNull() && !items.isNullable()) {
        list.set(i, of(items).orElse(list.path(i)));
      }
      apply(list.path(i), items);
    }
  }

  private static Optional<JsonNode> of(Schema schema) {
    return schema.json().optional("default").map(JsonNode::deepCopy);
  }
}
