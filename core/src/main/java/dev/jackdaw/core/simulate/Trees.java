package dev.jackdaw.core.simulate;

import dev.jackdaw.core.document.Json;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Ways to combine two values. None changes its arguments. */
public final class Trees {
  private static final JsonNode NOTHING = Json.NODES.missingNode();

  private Trees() {}

  /** A JSON merge patch: maps are merged, null removes, and all else replaces. */
  public static JsonNode patch(JsonNode base, JsonNode patch) {
    return patch.isObject() ? mergeEntries(base, patch, Trees::patch) : patch;
  }

  /** As {@link #patch}, but each item of a list is merged with its {@link #counterpart} too. */
  public static JsonNode overlay(JsonNode base, JsonNode over) {
    if (over.isArray()) {
      return mapItems(over, i -> overlay(counterpart(over, i, base), over.path(i)));
    }
    return over.isObject() ? mergeEntries(base, over, Trees::overlay) : over;
  }

  /** The live value once its manifest has gone from one form to another. Others' parts stay. */
  public static JsonNode reapply(JsonNode live, JsonNode before, JsonNode after) {
    if (Json.same(before, after) && !live.isMissingNode()) {
      return live;
    }
    if (after.isArray()) {
      return mapItems(
          after,
          i -> reapply(counterpart(after, i, live), counterpart(after, i, before), after.path(i)));
    }
    if (!after.isObject() || !(live instanceof ObjectNode stored)) {
      return after;
    }
    ObjectNode next = Json.object().setAll(stored);
    before.forEachEntry(
        (key, gone) -> {
          // A map that we no longer set may hold others' entries.
          JsonNode rest =
              (gone.isObject() && !after.has(key))
                  ? reapply(live.path(key), gone, Json.object())
                  : NOTHING;
          if (rest.isEmpty()) {
            next.remove(key);
          } else {
            next.set(key, rest);
          }
        });
    after.forEachEntry(
        (key, value) -> next.set(key, reapply(live.path(key), before.path(key), value)));
    return next;
  }

  /** Only those parts of a value that the shape has too. */
  public static JsonNode project(JsonNode value, JsonNode shape) {
    if (value.isArray() && shape.isArray()) {
      return mapItems(value, i -> project(value.path(i), counterpart(value, i, shape)));
    }
    if (!value.isObject() || !shape.isObject()) {
      return value;
    }
    ObjectNode part = Json.object();
    shape.forEachEntry(
        (key, inner) ->
            value.optional(key).ifPresent(found -> part.set(key, project(found, inner))));
    return part;
  }

  /** The other list's item of the same name or, where items have no names, at the same position. */
  static JsonNode counterpart(JsonNode list, int position, JsonNode other) {
    JsonNode name = list.path(position).path("name");
    JsonNode opposite = other.path(position);
    if (!name.isString() || name.equals(opposite.path("name"))) {
      return opposite;
    }
    return other
        .valueStream()
        .filter(item -> name.equals(item.path("name")))
        .findFirst()
        .orElse(opposite.has("name") ? NOTHING : opposite);
  }

  private static JsonNode mergeEntries(
      JsonNode base, JsonNode over, BinaryOperator<JsonNode> merge) {
    ObjectNode merged = Json.fieldsOf(base);
    over.forEachEntry(
        (key, value) -> {
          if (value.isNull()) {
            merged.remove(key);
          } else {
            merged.set(key, merge.apply(base.path(key), value));
          }
        });
    return merged;
  }

  private static JsonNode mapItems(JsonNode list, IntFunction<JsonNode> item) {
    return Json.array().addAll(IntStream.range(0, list.size()).mapToObj(item).toList());
  }
}
