package dev.jackdaw.core.conversion;

import dev.jackdaw.core.cel.Term;
import dev.jackdaw.core.crd.CrdVersions;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.Schema;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Carries the fields that a manager owns, in the {@code FieldsV1} form, over to the hub. */
final class FieldSets {
  private static final String FIELD = "f:";

  private FieldSets() {}

  /** A manager owns a field of the hub if it owned any of those that the field is made from. */
  static ObjectNode mapped(JsonNode owned, List<Assignment> toHub, JsonNode instance, Schema hub) {
    ObjectNode moved = Json.fieldsOf(owned.deepCopy()).without(inSet(CrdVersions.OWN_FIELDS));
    for (Assignment assignment : toHub) {
      JsonNode set;
      if (assignment.moves().isPresent()) {
        set = Paths.get(owned, inSet(assignment.moves().get())).deepCopy();
      } else if (assignment.reads().stream().anyMatch(read -> owns(owned, read))) {
        Optional<Schema> target = Optional.of(hub);
        for (String key : assignment.target()) {
          target = target.flatMap(schema -> schema.field(key));
        }
        set = all(Paths.get(instance, assignment.target()), target);
      } else {
        set = Json.NODES.missingNode();
      }
      Paths.set(moved, inSet(assignment.target()), set);
    }
    for (String section : Mapping.SECTIONS) {
      JsonNode set =
          conformed(moved.path(FIELD + section), instance.path(section), hub.property(section));
      Paths.set(moved, List.of(FIELD + section), set.isEmpty() ? Json.NODES.missingNode() : set);
    }
    return moved;
  }

  static void addTo(ObjectNode set, JsonNode more) {
    more.forEachEntry((key, inner) -> addTo(set.withObjectProperty(key), inner));
  }

  private static boolean owns(JsonNode owned, List<String> read) {
    List<String> path = read.stream().takeWhile(key -> !key.equals(Term.ITEM)).toList();
    return !Paths.get(owned, inSet(path)).isMissingNode();
  }

  private static List<String> inSet(List<String> path) {
    return path.stream().map(key -> FIELD + key).toList();
  }

  /** Without the fields that the instance lacks, and with each list as the hub's schema keys it. */
  private static JsonNode conformed(JsonNode set, JsonNode value, Optional<Schema> schema) {
    if (set.isMissingNode() || value.isMissingNode()) {
      return Json.NODES.missingNode();
    }
    if (isAtomic(value, schema)) {
      return Json.object();
    }
    if (value.isArray()) {
      return set.isEmpty() ? all(value, schema) : set;
    }
    ObjectNode kept = Json.object();
    set.forEachEntry(
        (key, inner) -> {
          String name = key.substring(Math.min(FIELD.length(), key.length()));
          kept.set(
              key,
              key.startsWith(FIELD)
                  ? conformed(inner, value.path(name), schema.flatMap(one -> one.field(name)))
                  : inner);
        });
    return kept.removeIf(JsonNode::isMissingNode).isEmpty() && !set.isEmpty()
        ? Json.NODES.missingNode()
        : kept;
  }

  private static JsonNode all(JsonNode value, Optional<Schema> schema) {
    ObjectNode set = Json.object();
    if (isAtomic(value, schema)) {
      return set;
    }
    value.forEachEntry(
        (key, entry) -> set.set(FIELD + key, all(entry, schema.flatMap(one -> one.field(key)))));
    List<String> keys = schema.map(Schema::listMapKeys).orElse(List.of());
    for (int i = 0; value.isArray() && i < value.size(); i++) {
      JsonNode item = value.path(i);
      if (keys.isEmpty()) {
        set.putObject("v:" + item);
      } else {
        ObjectNode selector = Json.object();
        keys.stream().sorted().filter(item::has).forEach(key -> selector.set(key, item.get(key)));
        ObjectNode fields = set.putObject("k:" + selector);
        fields.putObject(".");
        addTo(fields, all(item, schema.flatMap(Schema::items)));
      }
    }
    return set;
  }

  private static boolean isAtomic(JsonNode value, Optional<Schema> schema) {
    if (value.isArray()) {
      return !List.of("map", "set").contains(schema.map(Schema::listType).orElse(""));
    }
    return !value.isObject()
        || schema
            .filter(one -> Json.text(one.json().path("x-kubernetes-map-type")).equals("atomic"))
            .isPresent();
  }
}
