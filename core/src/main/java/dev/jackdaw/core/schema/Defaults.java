package dev.jackdaw.core.schema;

import dev.jackdaw.core.document.Json;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Fills in defaults. A null where the schema allows none counts as absent. */
public final class Defaults {
  /** Each item of a short list can take a large tree of defaults. */
  public static final int MAX_VALUES = 100_000;

  private long added;

  private Defaults() {}

  /** Changes {@code value} in place. False if it stopped at {@link #MAX_VALUES}. */
  public static boolean apply(JsonNode value, Schema schema) {
    var defaults = new Defaults();
    defaults.fill(value, schema);
    return defaults.added <= MAX_VALUES;
  }

  private void fill(JsonNode value, Schema schema) {
    if (added > MAX_VALUES) {
      return;
    }
    if (value instanceof ObjectNode object) {
      for (String name : schema.propertyNames()) {
        if (!object.has(name)) {
          schema.property(name).flatMap(this::of).ifPresent(given -> object.set(name, given));
        }
      }
      for (String name : List.copyOf(object.propertyNames())) {
        schema.field(name).ifPresent(field -> applyToField(object, name, field));
      }
    } else if (value instanceof ArrayNode list) {
      schema.items().ifPresent(items -> applyToItems(list, items));
    }
  }

  private void applyToField(ObjectNode object, String name, Schema field) {
    if (object.path(name).isNull() && !field.isNullable()) {
      of(field).ifPresentOrElse(given -> object.set(name, given), () -> object.remove(name));
    }
    fill(object.path(name), field);
  }

  private void applyToItems(ArrayNode list, Schema items) {
    for (int i = 0; i < list.size(); i++) {
      if (list.path(i).isNull() && !items.isNullable()) {
        list.set(i, of(items).orElse(list.path(i)));
      }
      fill(list.path(i), items);
    }
  }

  private Optional<JsonNode> of(Schema schema) {
    Optional<JsonNode> given =
        added > MAX_VALUES ? Optional.empty() : schema.json().optional("default");
    added += given.map(Json::valuesIn).orElse(0L);
    return given.map(JsonNode::deepCopy);
  }
}
