package dev.jackdaw.authoring.render;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.FieldPattern;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What {@code ignoreFields} means for a manifest: where the object has a value, that stays. */
public final class IgnoredValues {
  private IgnoredValues() {}

  public static ObjectNode kept(List<FieldPattern> ignored, JsonNode live, ObjectNode manifest) {
    if (ignored.isEmpty()) {
      return manifest;
    }
    ObjectNode copy = manifest.deepCopy();
    ignored.forEach(pattern -> keep(pattern.steps(), live, copy));
    return copy;
  }

  private static void keep(List<FieldPattern.Step> steps, JsonNode live, JsonNode wanted) {
    List<FieldPattern.Step> rest = steps.subList(1, steps.size());
    switch (steps.getFirst()) {
      case FieldPattern.Key(var name) when !rest.isEmpty() ->
          keep(rest, live.path(name), wanted.path(name));
      case FieldPattern.Key(var name) -> {
        if (wanted instanceof ObjectNode object && live.has(name)) {
          object.set(name, live.path(name).deepCopy());
        }
      }
      case FieldPattern.Items(var position, var keys) -> {
        for (int i = 0; i < wanted.size(); i++) {
          JsonNode item = wanted.path(i);
          if (position.orElse(i) == i) {
            live.valueStream()
                .filter(
                    found ->
                        keys.stream()
                            .filter(item::has)
                            .allMatch(key -> Json.same(item.path(key), found.path(key))))
                .findFirst()
                .ifPresent(found -> keep(rest, found, item));
          }
        }
      }
    }
  }
}
