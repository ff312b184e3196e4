package dev.jackdaw.core.child;

import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Nesting;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * When an apply removes all that a map or list holds, the API server puts a null in its place,
 * which a custom resource's schema then refuses. Leaving the map out is no way round that, because
 * it may be required, and an empty one may have a meaning. So a patch empties it first.
 */
public final class EmptiedFields {
  private final AppliedFields applied;
  private final ObjectNode manifest;
  private final Predicate<String> isBlamed;
  private final ObjectNode emptied;

  private EmptiedFields(
      String manager, ObjectNode manifest, ObjectNode live, Predicate<String> isBlamed) {
    this.applied = new AppliedFields(manager, live);
    this.manifest = manifest;
    this.isBlamed = isBlamed;
    this.emptied = live.deepCopy();
  }

  /**
   * The merge patch after which a refused apply is worth repeating, if there is one.
   *
   * @param isBlamed whether the server refused the type of a field, such as {@code
   *     spec.rules[0].match}
   */
  public static Optional<ObjectNode> patch(
      String manager, ObjectNode manifest, ObjectNode live, Predicate<String> isBlamed) {
    var fields = new EmptiedFields(manager, manifest, live, isBlamed);
    manifest.propertyNames().forEach(key -> fields.empty(FieldPath.of(key), key));
    return Optional.of(patchBetween(live, fields.emptied))
        .filter(patch -> !patch.isEmpty() && !Nesting.mayBeCut(patch));
  }

  /** The server's name for a field differs from its path in that no key is quoted. */
  private void empty(FieldPath path, String name) {
    JsonNode wanted = path.in(manifest);
    if (wanted.isContainer() && wanted.isEmpty() && isBlamed.test(name)) {
      JsonNode stored =
          applied.whollyOwned(path, manifest).map(at -> at.in(emptied)).orElse(Json.object());
      if (stored instanceof ObjectNode map) {
        map.removeAll();
      } else if (stored instanceof ArrayNode list) {
        list.removeAll();
      }
    }
    wanted.propertyNames().forEach(key -> empty(path.key(key), name + "." + key));
    for (int i = 0; wanted.isArray() && i < wanted.size(); i++) {
      empty(path.index(i), name + "[" + i + "]");
    }
  }

  private static ObjectNode patchBetween(JsonNode before, JsonNode after) {
    ObjectNode patch = Json.object();
    before.forEachEntry(
        (key, value) -> {
          JsonNode next = after.path(key);
          if (next.isMissingNode()) {
            patch.putNull(key);
          } else if (!next.equals(value)) {
            patch.set(key, next.isObject() ? patchBetween(value, next) : next);
          }
        });
    return patch;
  }
}
