package dev.jackdaw.core.crd;

import static dev.jackdaw.core.schema.Schemas.PRESERVE;

import com.google.common.collect.Sets;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.Schemas;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * The changes between two OpenAPI schemas that can invalidate stored objects, by field name. {@link
 * Consent} is a digest of these words, so each names its values, and none may be reworded.
 *
 * @param breaking the changes that kro 0.9 also finds
 * @param tightening the changes that it misses
 * @param unproven the other changes that are not known to be harmless
 */
record SchemaChanges(List<String> breaking, List<String> tightening, List<String> unproven) {
  /** The keywords whose every change is judged below, or cannot matter to a stored object. */
  private static final Set<String> CLASSIFIED =
      Set.of(
          "type",
          "enum",
          "minimum",
          "minLength",
          "minItems",
          "maximum",
          "maxLength",
          "maxItems",
          "pattern",
          "format",
          "nullable",
          "properties",
          "required",
          "items",
          "default",
          "description",
          "title",
          PRESERVE,
          InstanceRules.KEYWORD);

  static SchemaChanges between(JsonNode before, JsonNode after) {
    var changes = new SchemaChanges(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    changes.compare("", withName(before), withName(after));
    return changes;
  }

  SchemaChanges judgedBy(CrdComparison comparison) {
    return switch (comparison) {
      case STANDARD -> this;
      case CONSERVATIVE ->
          new SchemaChanges(
              Stream.of(breaking, tightening, unproven).flatMap(List::stream).toList(),
              List.of(),
              List.of());
    };
  }

  /** Every object has a name, so a schema that gains or loses one only changes its limits. */
  private static JsonNode withName(JsonNode root) {
    if (!root.at("/properties/metadata").isObject()) {
      return root;
    }
    JsonNode copy = root.deepCopy();
    copy.withObject("/properties/metadata/properties/name").put("type", "string");
    return copy;
  }

  private void compare(String path, JsonNode before, JsonNode after) {
    if (!type(before).equals(type(after))) {
      breaking.add("%s changed type from %s to %s".formatted(path, type(before), type(after)));
      return;
    }
    compareEnum(path, before.path("enum"), after.path("enum"));
    compareBounds(path, before, after);
    noteNewValue(breaking, path, "pattern", before, after);
    compareWhatKroSkips(path, before, after);
    compareUnclassified(path, before, after);
    compareProperties(path, before, after);
    if (before.has("items") && after.has("items")) {
      compare(path + "[*]", before.path("items"), after.path("items"));
    } else if (before.has("items")) {
      breaking.add(path + " lost the schema of its items");
    }
  }

  private void compareProperties(String parent, JsonNode before, JsonNode after) {
    var names = new TreeSet<>(before.path("properties").propertyNames());
    names.addAll(after.path("properties").propertyNames());
    List<String> requiredBefore = Json.texts(before.path("required"));
    List<String> requiredAfter = Json.texts(after.path("required"));
    for (String name : names) {
      String path = parent.isEmpty() ? name : parent + "." + name;
      JsonNode old = before.path("properties").path(name);
      JsonNode now = after.path("properties").path(name);
      boolean required = requiredAfter.contains(name);
      if (now.isMissingNode()) {
        breaking.add(path + " was removed");
      } else if (old.isMissingNode()) {
        if (required && !now.has("default")) {
          breaking.add(path + " was added as required, with no default");
        }
      } else {
        if (required && !requiredBefore.contains(name)) {
          breaking.add(path + " became required");
        } else if (required && old.has("default") && !now.has("default")) {
          breaking.add(path + " is required and lost its default");
        }
        compare(path, old, now);
      }
    }
  }

  private void compareEnum(String path, JsonNode before, JsonNode after) {
    if (after.isEmpty()) {
      return;
    }
    if (before.isEmpty()) {
      tightening.add("%s is now limited to %s".formatted(path, after));
    }
    for (JsonNode value : before) {
      if (after.valueStream().noneMatch(kept -> Json.same(kept, value))) {
        breaking.add("%s no longer allows %s".formatted(path, value));
      }
    }
  }

  private void compareBounds(String path, JsonNode before, JsonNode after) {
    for (String bound :
        List.of("minimum", "minLength", "minItems", "maximum", "maxLength", "maxItems")) {
      if (!after.has(bound)) {
        continue;
      }
      JsonNode old = before.path(bound);
      JsonNode now = after.path(bound);
      if (old.isMissingNode()) {
        breaking.add("%s gained %s %s".formatted(path, bound, now));
      } else if (bound.startsWith("min")
          ? now.asDouble() > old.asDouble()
          : now.asDouble() < old.asDouble()) {
        breaking.add("%s changed %s from %s to %s".formatted(path, bound, old, now));
      }
    }
  }

  private void compareWhatKroSkips(String path, JsonNode before, JsonNode after) {
    String subject = path.isEmpty() ? "the instance" : path;
    for (String rule : Sets.difference(rules(after), rules(before))) {
      tightening.add("%s gained the rule `%s`".formatted(subject, rule));
    }
    noteNewValue(tightening, path, "format", before, after);
    if (before.path("nullable").booleanValue(false)
        && !after.path("nullable").booleanValue(false)) {
      tightening.add(subject + " no longer allows null");
    }
    if (!Json.text(after.path(Schemas.LIST_TYPE)).equals("atomic")) {
      noteNewValue(tightening, path, Schemas.LIST_TYPE, before, after);
      noteNewValue(tightening, path, Schemas.LIST_MAP_KEYS, before, after);
    }

    JsonNode oldValues = before.path("additionalProperties");
    JsonNode values = after.path("additionalProperties");
    if (oldValues.isObject() && values.isObject()) {
      new SchemaChanges(tightening, tightening, unproven).compare(path + ".*", oldValues, values);
    } else if ((oldValues.isObject() || before.has(PRESERVE)) && !after.has(PRESERVE)) {
      tightening.add(path + " no longer keeps every key and value");
    }
  }

  private void compareUnclassified(String path, JsonNode before, JsonNode after) {
    var keywords = new TreeSet<>(before.propertyNames());
    keywords.addAll(after.propertyNames());
    for (String keyword : Sets.difference(keywords, CLASSIFIED)) {
      JsonNode old = before.path(keyword);
      JsonNode now = after.path(keyword);
      boolean isJudged =
          switch (keyword) {
            case "additionalProperties" ->
                old.isObject() && (now.isObject() || !after.has(PRESERVE));
            case Schemas.LIST_TYPE, Schemas.LIST_MAP_KEYS ->
                isAtomic(after) ? isAtomic(before) : after.has(keyword);
            default -> false;
          };
      if (!isJudged && !Json.same(old, now)) {
        unproven.add(
            "%s changed its %s from %s to %s"
                .formatted(
                    path.isEmpty() ? "the instance" : path, keyword, shown(old), shown(now)));
      }
    }
  }

  /** A nested schema is too long to show, and its order of keys depends on where it was read. */
  private static String shown(JsonNode value) {
    if (value.isMissingNode()) {
      return "none";
    }
    return value.isObject() || value.path(0).isObject() ? "a schema" : value.toString();
  }

  private static boolean isAtomic(JsonNode list) {
    return List.of("", "atomic").contains(Json.text(list.path(Schemas.LIST_TYPE)));
  }

  private static void noteNewValue(
      List<String> changes, String path, String keyword, JsonNode before, JsonNode after) {
    if (after.has(keyword) && !after.path(keyword).equals(before.path(keyword))) {
      changes.add("%s has a new %s %s".formatted(path, keyword, after.path(keyword)));
    }
  }

  private static Set<String> rules(JsonNode schema) {
    var rules = new LinkedHashSet<String>();
    schema.path(InstanceRules.KEYWORD).forEach(rule -> rules.add(InstanceRules.asWritten(rule)));
    return rules;
  }

  private static String type(JsonNode schema) {
    if (schema.has(Schemas.INT_OR_STRING)) {
      return "integer or string";
    }
    return schema.has("type") ? Json.text(schema.path("type")) : "any";
  }
}
