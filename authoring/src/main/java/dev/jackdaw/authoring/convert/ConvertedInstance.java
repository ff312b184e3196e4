package dev.jackdaw.authoring.convert;

import dev.jackdaw.authoring.workspace.KindVersions;
import dev.jackdaw.core.conversion.Converter;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.simulate.FieldChange;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What to write so that a cluster stores the same instance as it does for the old text.
 *
 * @param notCarried the written values that only the annotation keeps
 * @param origins for a new field, the one that it replaces
 */
record ConvertedInstance(
    ObjectNode value, List<FieldPath> notCarried, Map<FieldPath, FieldPath> origins) {
  private static final Pattern READ = Pattern.compile("\\bschema((?:\\.\\??\\w+\\b(?!\\())+)");

  static ConvertedInstance of(ObjectNode written, KindVersions versions) {
    String from = ApiKind.of(written).version();
    String hub = versions.crd().hub();
    ObjectNode value = versions.convert(written, hub).deepCopy();
    ObjectNode bare = versions.convertFields(written, hub);
    ObjectNode stored = versions.defaulted(value);
    dropDefaults(value, bare, () -> Json.same(versions.defaulted(value), stored));

    List<FieldPath> notCarried =
        versions.notCarried(versions.defaulted(written), hub).stream()
            .map(FieldChange::path)
            .filter(path -> !path.in(written).isMissingNode())
            .toList();
    if (notCarried.isEmpty()) {
      forget(from, value);
    }
    var origins = new LinkedHashMap<FieldPath, FieldPath>();
    versions
        .crd()
        .conversion(from)
        .ifPresent(
            mapping -> findOrigins(mapping.path("toHub"), FieldPath.ROOT, written, value, origins));
    findRenamed(written, value, FieldPath.ROOT, FieldPath.ROOT, origins);
    return new ConvertedInstance(value, notCarried, origins);
  }

  /** An old version's default is written out only where the new version's would differ. */
  private static void dropDefaults(JsonNode value, JsonNode bare, BooleanSupplier isEquivalent) {
    if (!(value instanceof ObjectNode object)) {
      for (int i = 0; i < value.size(); i++) {
        dropDefaults(value.path(i), bare.path(i), isEquivalent);
      }
      return;
    }
    for (String name : List.copyOf(object.propertyNames())) {
      if (!bare.has(name)) {
        ObjectNode whole = Json.fieldsOf(object);
        object.remove(name);
        if (isEquivalent.getAsBoolean()) {
          continue;
        }
        object.removeAll().setAll(whole);
      }
      dropDefaults(object.path(name), bare.path(name), isEquivalent);
    }
  }

  /** What is kept for the way back is then only the defaults of a field that was dropped. */
  private static void forget(String version, ObjectNode instance) {
    ObjectNode data = Json.fieldsOf(Metadata.of(instance).jsonAnnotation(Converter.DATA));
    if (data.isEmpty()) {
      return;
    }
    data.remove(List.of(version, version + Converter.UNDEFAULTED));
    ObjectNode annotations = instance.withObject("/metadata/annotations");
    if (!data.isEmpty()) {
      annotations.put(Converter.DATA, data.toString());
    } else if (annotations.without(Converter.DATA).isEmpty()) {
      instance.withObjectProperty("metadata").remove("annotations");
    }
  }

  /** This decides only where comments go, so the first field that an expression names will do. */
  private static void findOrigins(
      JsonNode template,
      FieldPath at,
      JsonNode old,
      JsonNode next,
      Map<FieldPath, FieldPath> found) {
    if (template.isObject()) {
      template.forEachEntry((key, inner) -> findOrigins(inner, at.key(key), old, next, found));
      return;
    }
    String source = template.toString();
    Matcher read = READ.matcher(source);
    while (at.in(old).isMissingNode() && !at.in(next).isMissingNode() && read.find()) {
      String path = source.substring(read.start(1) + 1, read.end(1)).replace("?", "");
      FieldPath origin = FieldPath.of(path.split("\\.", -1));
      if (!origin.in(old).isMissingNode()
          && origin.in(next).isMissingNode()
          && !found.containsValue(origin)) {
        found.putIfAbsent(at, origin);
      }
    }
  }

  /** Inside what one expression computes, a renamed field is known by its value. */
  private static void findRenamed(
      JsonNode oldRoot,
      JsonNode nextRoot,
      FieldPath was,
      FieldPath at,
      Map<FieldPath, FieldPath> found) {
    JsonNode old = was.in(oldRoot);
    JsonNode next = at.in(nextRoot);
    for (int i = 0; next.isArray() && i < next.size(); i++) {
      findRenamed(oldRoot, nextRoot, was.index(i), at.index(i), found);
    }
    for (String name : next.propertyNames()) {
      if (!old.has(name)) {
        old.propertyNames().stream()
            .filter(gone -> !next.has(gone) && Json.same(old.path(gone), next.path(name)))
            .map(was::key)
            .filter(gone -> !found.containsValue(gone))
            .findFirst()
            .ifPresent(gone -> found.putIfAbsent(at.key(name), gone));
      }
      FieldPath origin = found.getOrDefault(at.key(name), was.key(name));
      findRenamed(oldRoot, nextRoot, origin, at.key(name), found);
    }
  }
}
