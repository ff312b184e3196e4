package dev.jackdaw.core.conversion;

import dev.jackdaw.core.document.Json;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Lists the fields of the hub's spec that a previous version holds only in the conversion data.
 *
 * <p>Server-side apply removes a field only if the removal shows in the version of every manager,
 * and it compares keys, not values. So each of these fields needs a key of its own in that version.
 */
final class KeptPaths {
  private static final String SPEC = "spec";
  private static final int LONGEST_PATH = 64;

  private KeptPaths() {}

  /** Adds the fields of {@code hub} that {@code mapped} lacks. The list is then never empty. */
  static void addTo(ObjectNode paths, JsonNode hub, JsonNode mapped) {
    paths.put(SPEC, true);
    add(paths, SPEC, hub.path(SPEC), mapped.path(SPEC));
  }

  /** Removes the restored fields that have left the list. A client may drop the list as a whole. */
  static void retainIn(ObjectNode restored, JsonNode paths, JsonNode mapped) {
    if (paths.has(SPEC) && restored.get(SPEC) instanceof ObjectNode spec) {
      retain(spec, SPEC, paths, mapped.path(SPEC));
    }
  }

  private static void add(ObjectNode paths, String parent, JsonNode object, JsonNode mapped) {
    object.forEachEntry(
        (key, value) -> {
          String path = pathOf(parent, key);
          if (!mapped.has(key)) {
            paths.put(path, true);
          }
          add(paths, path, value, mapped.path(key));
        });
  }

  private static void retain(ObjectNode object, String parent, JsonNode paths, JsonNode mapped) {
    for (String key : List.copyOf(object.propertyNames())) {
      String path = pathOf(parent, key);
      boolean holdsKept = false;
      if (object.get(key) instanceof ObjectNode inner) {
        retain(inner, path, paths, mapped.path(key));
        holdsKept = !inner.isEmpty();
      }
      if (!holdsKept && !mapped.has(key) && !paths.has(path)) {
        object.remove(key);
      }
    }
  }

  /** A long path becomes a digest, or a long key would be repeated for every field below it. */
  private static String pathOf(String parent, String key) {
    String path = parent + "." + key;
    return path.length() <= LONGEST_PATH
        ? path
        : Remainder.digest(List.of(Json.NODES.stringNode(path)));
  }
}
