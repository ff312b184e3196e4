package dev.jackdaw.core.document;

import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A value with the offsets at which it was written. An alias stands where its anchor does. */
record Written(JsonNode value, int start, int end, Map<String, Field> fields, List<Written> items) {

  record Field(int keyStart, int keyEnd, Written value) {}

  static Written scalar(JsonNode value, int start, int end) {
    return new Written(value, start, end, Map.of(), List.of());
  }

  static Written map(Map<String, Field> fields, int start, int end) {
    var object = Json.object();
    fields.forEach((name, field) -> object.set(name, field.value().value()));
    return new Written(object, start, end, fields, List.of());
  }

  static Written list(List<Written> items, int start, int end) {
    var array = Json.NODES.arrayNode(items.size());
    items.forEach(item -> array.add(item.value()));
    return new Written(array, start, end, Map.of(), items);
  }

  Written withValue(JsonNode other) {
    return new Written(other, start, end, fields, items);
  }
}
