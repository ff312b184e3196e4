package dev.jackdaw.core.simulate;

import dev.jackdaw.core.child.AppliedFields;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ApiKind;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Corrects the manifest that was last applied to a child, so that its differences from the next one
 * are just what a server-side apply would change.
 *
 * @param live with its managedFields, if it is a real object
 * @param manager the field manager that applies
 */
record ApplyBaseline(ObjectNode live, String manager) {

  ObjectNode of(ObjectNode last, ObjectNode next) {
    ObjectNode baseline = last.deepCopy();
    dropIdleChanges(baseline, next, FieldPath.ROOT);
    if (isReal()) {
      addLiveValues(baseline, next, readable());
    }
    return baseline;
  }

  /** A field may leave the manifest and stay on the object, or have its new value already. */
  private void dropIdleChanges(ObjectNode last, JsonNode next, FieldPath at) {
    for (String key : List.copyOf(last.propertyNames())) {
      if (last.get(key) instanceof ObjectNode inner && !inner.isEmpty()) {
        dropIdleChanges(inner, next.path(key), at.key(key));
        if (inner.isEmpty() && !next.has(key)) {
          last.remove(key);
        }
      } else if (!next.has(key) && survives(at.key(key))) {
        last.remove(key);
      } else if (next.path(key).isValueNode() && next.get(key).equals(at.key(key).in(readable()))) {
        last.set(key, next.get(key));
      }
    }
  }

  /** Others may own a key of {@code stringData} under {@code data}, where the server stores it. */
  boolean survives(FieldPath field) {
    return isOthers(field)
        || (ApiKind.of(live).isSecret()
            && field.startsWith(FieldPath.of("stringData"))
            && field.steps().getLast() instanceof FieldPath.Key(var key)
            && isOthers(FieldPath.of("data", key)));
  }

  private boolean isOthers(FieldPath field) {
    return live.at("/metadata/managedFields")
        .valueStream()
        .filter(entry -> !Json.text(entry.path("manager")).equals(manager))
        .anyMatch(entry -> owns(entry.path("fieldsV1"), field));
  }

  private static boolean owns(JsonNode fields, FieldPath field) {
    JsonNode place = fields;
    for (FieldPath.Step step : field.steps()) {
      place = place.path("f:" + ((FieldPath.Key) step).name());
    }
    // Entries below a list are single items, which the other manager may have added.
    return place.isObject() && place.isEmpty();
  }

  /** A field that is new to the manifest may be on the object already. */
  private static void addLiveValues(ObjectNode last, JsonNode next, JsonNode live) {
    next.forEachEntry(
        (key, wanted) -> {
          JsonNode value = live.path(key);
          if (wanted.isObject() && value.isObject() && !last.path(key).isValueNode()) {
            addLiveValues(last.withObjectProperty(key), wanted, value);
          } else if (!last.has(key) && (value.isValueNode() || Json.same(value, wanted))) {
            last.set(key, value);
          }
        });
  }

  private ObjectNode readable() {
    return ApiKind.of(live).isSecret() && isReal() ? AppliedFields.withStringData(live) : live;
  }

  private boolean isReal() {
    return live.at("/metadata/managedFields").isArray();
  }
}
