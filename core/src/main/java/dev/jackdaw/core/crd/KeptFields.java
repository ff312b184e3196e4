package dev.jackdaw.core.crd;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.Schemas;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Widens a CRD for older revisions. A kind has one schema, by which the API server drops and fills
 * in the fields of every instance, whichever revision that runs. An annotation records the way back
 * to what the definition declares, so that a kept field is never taken for part of the definition.
 */
public final class KeptFields {
  /** Holds a JSON merge patch of the schema of an instance's spec. */
  public static final String ANNOTATION = "jackdaw.dev/declared-schema";

  /** Holds the rules over the whole instance, while some of them are left out. */
  public static final String RULES_ANNOTATION = "jackdaw.dev/declared-rules";

  private static final String ROOT = "/spec/versions/0/schema/openAPIV3Schema";
  private static final String SPEC = ROOT + "/properties/spec";
  private static final List<String> INNER = List.of("items", "additionalProperties");
  private static final String DEFAULT = "default";
  private static final Set<String> STRUCTURE =
      Set.of(
          "type",
          "properties",
          "items",
          "additionalProperties",
          Schemas.PRESERVE,
          Schemas.INT_OR_STRING);

  /** How far an older revision is in use. Each needs what the one before it needs. */
  public enum Use {
    /** An undo would return to it, so its fields stay. */
    PREVIOUS,
    /** Instances run it, so their values keep their types, and an unset field stays unset. */
    RUNNING,
    /** New instances start on it, so they get its defaults. */
    STABLE
  }

  /** A revision that is in use, with the schema of a whole instance that it was compiled for. */
  public record Reader(JsonNode instanceSchema, Use use) {
    /** Stands for whatever the CRD serves now. */
    public static Reader of(JsonNode crd, Use use) {
      return new Reader(crd.at(ROOT), use);
    }

    private JsonNode spec() {
      return instanceSchema.at("/properties/spec");
    }
  }

  private KeptFields() {}

  public static boolean areIn(JsonNode crd) {
    return Metadata.of(crd).annotations().has(ANNOTATION);
  }

  /** A copy of the CRD as its definition declares it. */
  public static ObjectNode without(JsonNode crd) {
    var declared = (ObjectNode) crd.deepCopy();
    if (areIn(crd)) {
      if (declared.at(SPEC) instanceof ObjectNode spec) {
        merge(spec, Metadata.of(crd).jsonAnnotation(ANNOTATION));
      }
      if (Metadata.of(crd).jsonAnnotation(RULES_ANNOTATION) instanceof ArrayNode rules) {
        declared.withObject(ROOT).set(InstanceRules.KEYWORD, rules);
      }
      ObjectNode annotations = declared.withObject("/metadata/annotations");
      if (annotations.without(List.of(ANNOTATION, RULES_ANNOTATION)).isEmpty()) {
        declared.withObjectProperty("metadata").remove("annotations");
      }
    }
    return declared;
  }

  /** A copy of the CRD that keeps what these revisions need, and nothing for any other. */
  public static ObjectNode keptFor(List<Reader> readers, JsonNode crd) {
    ObjectNode widened = without(crd);
    if (widened.at(SPEC) instanceof ObjectNode spec) {
      ObjectNode declared = spec.deepCopy();
      readers.forEach(reader -> widenWithin(spec, reader.spec(), reader.use()));
      leaveOutRulesThatRead(loosened(declared, spec), widened);
      if (!Json.same(spec, declared)) {
        widened
            .withObject("/metadata/annotations")
            .put(ANNOTATION, patchFrom(spec, declared).toString());
      }
    }
    return widened;
  }

  /** What instances of the CRD can no longer have as the revision knew it. */
  public static List<String> lostTo(JsonNode instanceSchema, String version, JsonNode crd) {
    JsonNode served = new CrdVersions(crd).schema(version);
    if (served.isMissingNode()) {
      return List.of("the version %s was removed".formatted(version));
    }
    return LostFields.between(instanceSchema.at("/properties/spec"), served.at("/properties/spec"));
  }

  /** The names of the fields that have lost their type or their default. */
  private static List<String> loosened(JsonNode declared, JsonNode widened) {
    var names = new ArrayList<String>();
    for (String name : declared.path("properties").propertyNames()) {
      JsonNode was = declared.path("properties").path(name);
      JsonNode now = widened.path("properties").path(name);
      names.addAll(isLoosened(was, now) ? List.of(name) : loosened(was, now));
    }
    INNER.stream()
        .filter(declared::has)
        .forEach(inner -> names.addAll(loosened(declared.path(inner), widened.path(inner))));
    return names;
  }

  private static boolean isLoosened(JsonNode declared, JsonNode widened) {
    return Stream.of("type", Schemas.INT_OR_STRING, DEFAULT)
            .anyMatch(key -> declared.has(key) && !widened.has(key))
        || INNER.stream()
            .filter(declared::has)
            .anyMatch(inner -> isLoosened(declared.path(inner), widened.path(inner)));
  }

  /**
   * The API server refuses a rule that reads a field with no type, and a rule that counts on a
   * default would refuse every instance that lacks the field.
   */
  private static void leaveOutRulesThatRead(List<String> fields, ObjectNode crd) {
    if (fields.isEmpty()) {
      return;
    }
    String names = fields.stream().map(Pattern::quote).collect(Collectors.joining("|"));
    Pattern reads = Pattern.compile("[.?]\\s*(" + names + ")\\b");
    ObjectNode root = crd.withObject(ROOT);
    JsonNode declared = root.path(InstanceRules.KEYWORD).deepCopy();
    leaveOut(reads, root);
    if (!declared.equals(root.path(InstanceRules.KEYWORD))) {
      crd.withObject("/metadata/annotations").put(RULES_ANNOTATION, declared.toString());
    }
  }

  private static void leaveOut(Pattern reads, JsonNode schema) {
    if (schema instanceof ObjectNode parent
        && parent.get(InstanceRules.KEYWORD) instanceof ArrayNode rules
        && rules.removeIf(rule -> reads.matcher(InstanceRules.asWritten(rule)).find()).isEmpty()) {
      parent.remove(InstanceRules.KEYWORD);
    }
    schema.path("properties").forEach(field -> leaveOut(reads, field));
    INNER.stream().filter(schema::has).forEach(inner -> leaveOut(reads, schema.path(inner)));
  }

  private static void widenWithin(ObjectNode schema, JsonNode old, Use use) {
    for (String name : old.path("properties").propertyNames()) {
      JsonNode was = old.path("properties").path(name);
      if (schema.path("properties").path(name) instanceof ObjectNode field) {
        widen(field, was, use);
        if (use != Use.PREVIOUS && keepDefault(field, was, use) && !field.has(DEFAULT)) {
          makeOptional(schema, name);
        }
      } else if (!LostFields.keepsAnyKey(schema)) {
        schema.withObjectProperty("properties").set(name, was.deepCopy());
      }
    }
    for (String inner : INNER) {
      if (schema.path(inner) instanceof ObjectNode values && old.has(inner)) {
        widen(values, old.path(inner), use);
      }
    }
  }

  private static void widen(ObjectNode field, JsonNode old, Use use) {
    if (LostFields.hasRoomFor(old, field)) {
      widenWithin(field, old, use);
    } else if (use != Use.PREVIOUS) {
      // No type takes both, so the field has none for now.
      field.retain("description", DEFAULT).put(Schemas.PRESERVE, true);
    }
  }

  /** Says whether it changed anything. Each revision still gives its own instances its defaults. */
  private static boolean keepDefault(ObjectNode field, JsonNode old, Use use) {
    if (!field.has(DEFAULT) || Json.same(field.path(DEFAULT), old.path(DEFAULT))) {
      return false;
    }
    if (!old.has(DEFAULT)) {
      field.remove(DEFAULT);
      return true;
    }
    if (use == Use.STABLE) {
      // The API server refuses a default that a newer constraint rules out.
      field.remove(
          field.propertyNames().stream()
              .filter(key -> !STRUCTURE.contains(key) && !field.path(key).equals(old.path(key)))
              .toList());
      field.set(DEFAULT, old.path(DEFAULT).deepCopy());
    }
    return use == Use.STABLE;
  }

  private static void makeOptional(ObjectNode schema, String name) {
    if (schema.path("required") instanceof ArrayNode required
        && required.removeIf(item -> Json.text(item).equals(name)).isEmpty()) {
      schema.remove("required");
    }
  }

  private static ObjectNode patchFrom(JsonNode from, JsonNode to) {
    ObjectNode patch = Json.object();
    from.propertyNames().stream().filter(key -> !to.has(key)).sorted().forEach(patch::putNull);
    for (String key : to.propertyNames().stream().sorted().toList()) {
      JsonNode was = from.path(key);
      JsonNode value = to.path(key);
      if (!Json.same(was, value)) {
        patch.set(key, was.isObject() && value.isObject() ? patchFrom(was, value) : value);
      }
    }
    return patch;
  }

  private static void merge(ObjectNode target, JsonNode patch) {
    patch.forEachEntry(
        (key, value) -> {
          if (value.isNull()) {
            target.remove(key);
          } else if (value.isObject() && target.path(key) instanceof ObjectNode inner) {
            merge(inner, value);
          } else {
            target.set(key, value);
          }
        });
  }
}
