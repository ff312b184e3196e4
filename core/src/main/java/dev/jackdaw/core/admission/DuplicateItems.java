package dev.jackdaw.core.admission;

import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.schema.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** Finds the items that a list of type {@code set} or {@code map} has twice. */
final class DuplicateItems {
  private DuplicateItems() {}

  static void check(JsonNode value, Schema schema, FieldPath path, ErrorCollector report) {
    value.forEachEntry(
        (name, field) ->
            schema.field(name).ifPresent(s -> check(field, s, path.key(name), report)));
    if (value.isArray() && schema.items().isPresent()) {
      for (int i = 0; i < value.size(); i++) {
        check(value.path(i), schema.items().get(), path.index(i), report);
      }
      if (List.of("set", "map").contains(schema.listType())) {
        checkUnique(value, schema.listMapKeys(), path, report);
      }
    }
  }

  /** With no keys, the list is a set. */
  private static void checkUnique(
      JsonNode list, List<String> keys, FieldPath path, ErrorCollector report) {
    Map<String, Integer> firstSeen = new HashMap<>();
    for (int i = 0; i < list.size(); i++) {
      JsonNode item = list.path(i);
      List<JsonNode> identity =
          keys.isEmpty() ? List.of(item) : keys.stream().map(item::path).toList();
      if (identity.stream().anyMatch(JsonNode::isMissingNode)) {
        continue; // A key is required, so its absence has been reported.
      }
      Integer first =
          firstSeen.putIfAbsent(
              identity.stream().map(DuplicateItems::canonical).toList().toString(), i);
      if (first != null) {
        String predicate =
            keys.isEmpty()
                ? "repeats item %d, and the list is a set".formatted(first)
                : "has the same `%s` as item %d".formatted(String.join("` and `", keys), first);
        report.invalid(path.index(i), predicate);
      }
    }
  }

  /** A text that is the same for equal values, whatever the order of their keys. */
  private static String canonical(JsonNode value) {
    if (value.isObject()) {
      var sorted = new TreeMap<String, String>();
      value.forEachEntry((key, field) -> sorted.put(key.length() + ":" + key, canonical(field)));
      return sorted.toString();
    }
    return value.isArray()
        ? value.valueStream().map(DuplicateItems::canonical).toList().toString()
        : value.toString();
  }
}
