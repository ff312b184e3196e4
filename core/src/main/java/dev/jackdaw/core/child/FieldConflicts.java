package dev.jackdaw.core.child;

import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ApiKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The fields of a live object to which a manifest gives another value. It is worked out here, since
 * even a dry run would send an unowned object to the cluster's webhooks.
 */
public final class FieldConflicts {
  private static final int MOST_SHOWN = 12;

  private final List<FieldPath> paths = new ArrayList<>();

  public FieldConflicts(ObjectNode manifest, ObjectNode live) {
    ObjectNode compared = Json.object().setAll(manifest);
    if (ApiKind.of(live).isSecret()) {
      // Listing only the keys that differ would let an instance test guesses at their values.
      for (String map : List.of("data", "stringData")) {
        manifest.path(map).propertyNames().stream()
            .filter(live.path("data")::has)
            .filter(key -> !GeneratedKeys.in(manifest).contains(key))
            .forEach(key -> paths.add(FieldPath.of("data", key)));
        compared.remove(map);
      }
    }
    compare(
        compared, live, FieldPath.ROOT, live.at("/metadata/managedFields").findValues("fieldsV1"));
  }

  public String describe() {
    if (paths.isEmpty()) {
      return "no field";
    }
    List<String> shown = paths.stream().limit(MOST_SHOWN).map(FieldPath::toString).toList();
    int more = paths.size() - shown.size();
    return String.join(", ", shown) + (more == 0 ? "" : " and %s more".formatted(more));
  }

  /**
   * Where the managers' records of a place have nothing below it, the server replaces the value
   * whole, and so drops whatever the manifest leaves out.
   */
  private void compare(JsonNode wanted, JsonNode live, FieldPath path, List<JsonNode> records) {
    if (live.isMissingNode()) {
      return;
    }
    boolean whole = !records.isEmpty() && records.stream().allMatch(JsonNode::isEmpty);
    if (wanted.isObject() && live.isObject()) {
      for (String key : live.propertyNames()) {
        if (wanted.has(key)) {
          List<JsonNode> ofField = whole ? records : below(records, ("f:" + key)::equals);
          compare(wanted.path(key), live.path(key), path.key(key), ofField);
        } else if (whole) {
          paths.add(path.key(key));
        }
      }
    } else if (wanted.isArray() && live.isArray() && names(wanted).equals(names(live))) {
      List<JsonNode> ofItems = whole ? records : below(records, key -> key.startsWith("k:"));
      for (int i = 0; i < wanted.size(); i++) {
        compare(wanted.path(i), live.path(i), path.index(i), ofItems);
      }
    } else if (!Json.same(wanted, live)) {
      paths.add(path);
    }
  }

  private static List<JsonNode> below(List<JsonNode> records, Predicate<String> key) {
    return records.stream()
        .flatMap(JsonNode::propertyStream)
        .filter(entry -> key.test(entry.getKey()))
        .map(Map.Entry::getValue)
        .toList();
  }

  private static List<JsonNode> names(JsonNode list) {
    return list.valueStream().map(item -> item.path("name")).toList();
  }
}
