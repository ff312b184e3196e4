package dev.jackdaw.controller.apply;

import dev.jackdaw.core.child.IgnoredFields;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.FieldPattern;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The fields of a template that someone has changed since our last write. */
public final class Drift {
  private final List<FieldPath> paths = new ArrayList<>();
  private final ObjectNode repaired;

  /** {@code written} is the response to that write, and so has the server's form of each value. */
  public Drift(
      ObjectNode manifest, ObjectNode written, ObjectNode live, List<FieldPattern> ignored) {
    ObjectNode fields = manifest.deepCopy();
    // A Secret's stringData is stored in its data.
    if (!written.has("stringData") && fields.remove("stringData") instanceof ObjectNode texts) {
      fields.withObjectProperty("data").setAll(texts);
    }
    fields.remove("status");
    repaired = live.deepCopy();
    undo(fields, IgnoredFields.atLiveValues(ignored, written, live), repaired, FieldPath.ROOT);
  }

  public List<FieldPath> paths() {
    return List.copyOf(paths);
  }

  /** The live object as a repair would leave it. */
  public ObjectNode repaired() {
    return repaired;
  }

  /**
   * The manager of a changed field. One that removes a field leaves no record of it, and then the
   * latest to have written is the likeliest.
   */
  public Optional<String> conflictingManager(JsonNode managedFields, String ourManager) {
    return managedFields
        .valueStream()
        .filter(entry -> !Json.text(entry.path("manager")).equals(ourManager))
        .filter(entry -> !Json.text(entry.path("subresource")).equals("status"))
        .max(
            Comparator.comparing((JsonNode entry) -> ownsAny(entry.path("fieldsV1")))
                .thenComparing(entry -> Json.text(entry.path("time"))))
        .map(entry -> Json.text(entry.path("manager")));
  }

  private boolean ownsAny(JsonNode record) {
    return paths.stream().anyMatch(path -> owns(record, path.steps()));
  }

  private static boolean owns(JsonNode record, List<FieldPath.Step> steps) {
    if (steps.isEmpty() || record.isEmpty()) {
      return !record.isMissingNode();
    }
    List<FieldPath.Step> rest = steps.subList(1, steps.size());
    return steps.getFirst() instanceof FieldPath.Key(var name)
        ? owns(record.path("f:" + name), rest)
        : record.valueStream().anyMatch(item -> owns(item, rest));
  }

  /** Returns the value with our fields as they were written. It may change the one that it gets. */
  private JsonNode undo(JsonNode fields, JsonNode written, JsonNode live, FieldPath path) {
    if (written.isMissingNode() || Json.same(written, live)) {
      return live;
    }
    if (fields.isObject() && (live.isObject() || live.isMissingNode())) {
      ObjectNode object = live instanceof ObjectNode present ? present : Json.object();
      fields.forEachEntry(
          (key, field) -> {
            if (written.has(key)) {
              object.set(key, undo(field, written.path(key), object.path(key), path.key(key)));
            }
          });
      return object;
    }
    if (fields.isArray() && live.isArray() && live.size() == written.size()) {
      var items = Json.array();
      for (int i = 0; i < live.size(); i++) {
        // Where others have items in the list too, ours cannot be told by their positions.
        JsonNode field = fields.size() == live.size() ? fields.path(i) : written.path(i);
        items.add(undo(field, written.path(i), live.path(i), path.index(i)));
      }
      return items;
    }
    paths.add(path);
    return written.deepCopy();
  }
}
