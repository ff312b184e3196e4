package dev.jackdaw.core.conversion;

import dev.jackdaw.core.cel.CelSource;
import dev.jackdaw.core.cel.Term;
import dev.jackdaw.core.crd.CrdVersions;
import dev.jackdaw.core.crd.LostFields;
import dev.jackdaw.core.crd.VersionChange;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.diagnostic.Spelling;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.schema.Schema;
import dev.jackdaw.core.schema.Schemas;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Checks that a previous version and the hub can be converted into each other. */
public final class ConversionCheck {
  public static final String FIELD = "conversion";
  public static final String TO_HUB = "toHub";
  public static final String FROM_HUB = "fromHub";
  public static final String DROPPED = "dropped";

  private final Version old;
  private final Version hub;
  private final FieldPath at;
  private final Findings findings;
  private final List<Assignment> toHub;
  private final List<Assignment> fromHub;

  private ConversionCheck(
      CrdVersions versions,
      String version,
      FieldPath at,
      Predicate<CelSource> hasBudget,
      Findings findings) {
    this.old = Version.of(versions, version);
    this.hub = Version.of(versions, versions.hub());
    this.at = at;
    this.findings = findings;
    JsonNode conversion = versions.conversion(version).orElseGet(Json::object);
    FieldPath written = at.key(FIELD);
    toHub =
        MappingCheck.of(
            conversion.path(TO_HUB), written.key(TO_HUB), old, hub, hasBudget, findings);
    fromHub =
        MappingCheck.of(
            conversion.path(FROM_HUB), written.key(FROM_HUB), hub, old, hasBudget, findings);
  }

  /**
   * Reports each mistake in the version's mappings, and each field that they would lose.
   *
   * @param at the version's item of {@code previousVersions}
   * @param hasBudget says whether there is room to type-check an expression
   */
  public static void check(
      CrdVersions versions,
      String version,
      FieldPath at,
      Predicate<CelSource> hasBudget,
      Findings findings) {
    var own = new Findings();
    var check = new ConversionCheck(versions, version, at, hasBudget, own);
    Optional<JsonNode> conversion = versions.conversion(version);
    if (!own.hasErrors()) {
      check.checkFields(conversion.map(one -> Json.texts(one.path(DROPPED))).orElse(List.of()));
    }
    if (!own.hasErrors() && conversion.isEmpty()) {
      check.checkUnconverted();
    }
    own.errors().forEach(findings::error);
  }

  private void checkFields(List<String> dropped) {
    var all = new ArrayList<List<String>>();
    var lost = new ArrayList<List<String>>();
    for (String section : Mapping.SECTIONS) {
      Schema schema = Schema.of(old.section(section));
      visit(List.of(section), schema, hub.schema().property(section), all, lost);
    }
    if (checkDropped(dropped, all, lost)) {
      lost.stream()
          .filter(field -> dropped.stream().noneMatch(entry -> names(entry, field)))
          .forEach(this::reportLost);
    }
    if (!findings.hasErrors()) {
      checkRequired(List.of("spec"), Schema.of(hub.section("spec")), hub, old, toHub, TO_HUB);
      checkRequired(List.of("spec"), Schema.of(old.section("spec")), old, hub, fromHub, FROM_HUB);
    }
  }

  /**
   * Lists the fields of the old version that have none within them.
   *
   * @param copy the hub's field of the same path, if the fields above it have the same types
   */
  private void visit(
      List<String> path,
      Schema field,
      Optional<Schema> copy,
      List<List<String>> all,
      List<List<String>> lost) {
    Optional<Schema> room = copy.filter(other -> LostFields.hasRoomFor(field.json(), other.json()));
    Map<String, Schema> inner = inner(field);
    inner.forEach(
        (key, schema) ->
            visit(Paths.then(path, key), schema, room.flatMap(one -> below(one, key)), all, lost));
    if (!inner.isEmpty() || path.size() == 1) {
      return;
    }
    all.add(path);
    boolean isCopied = room.isPresent() && !isSetBy(toHub, path);
    boolean isRead =
        toHub.stream()
            .filter(one -> one.target().getFirst().equals(path.getFirst()))
            .flatMap(one -> one.carries().stream())
            .anyMatch(read -> Paths.overlap(read, path));
    boolean comesBack = room.isPresent() || isSetBy(fromHub, path);
    // Only the controller writes a status, so it is enough that the old version can show it.
    boolean isShown = path.getFirst().equals("status") && isSetBy(fromHub, path);
    if (!isCopied && !isRead && !isShown) {
      lost.add(path);
    } else if (!comesBack) {
      findings.error(
          Code.UNMAPPED_FIELD,
          new Place.Key(at.key(FIELD)),
          "toHub reads %s, but fromHub does not set it".formatted(Paths.text(path)),
          "set it in fromHub, or clients of %s would not see its value".formatted(old.name()));
    }
  }

  private static Map<String, Schema> inner(Schema schema) {
    var inner = new LinkedHashMap<String, Schema>();
    schema.propertyNames().forEach(name -> inner.put(name, schema.property(name).orElseThrow()));
    schema.items().or(schema::additionalProperties).ifPresent(one -> inner.put(Term.ITEM, one));
    return inner;
  }

  private static Optional<Schema> below(Schema schema, String key) {
    return Optional.ofNullable(inner(schema).get(key))
        .or(
            () ->
                Optional.of(Schema.of(Schemas.anyValue()))
                    .filter(_ -> schema.preservesUnknownFields()));
  }

  private static boolean isSetBy(List<Assignment> assignments, List<String> field) {
    return assignments.stream().anyMatch(one -> Paths.startsWith(field, one.target()));
  }

  private static boolean names(String entry, List<String> field) {
    String text = Paths.text(field);
    return text.equals(entry) || text.startsWith(entry + ".") || text.startsWith(entry + "[");
  }

  /** False if an entry is misspelt, since the field that it means would be reported too. */
  private boolean checkDropped(
      List<String> dropped, List<List<String>> all, List<List<String>> lost) {
    boolean isSound = true;
    for (int i = 0; i < dropped.size(); i++) {
      String entry = dropped.get(i);
      var place = new Place.Value(at.key(FIELD).key(DROPPED).index(i));
      if (Mapping.SECTIONS.contains(entry) || all.stream().noneMatch(one -> names(entry, one))) {
        isSound = false;
        findings.error(
            Code.UNKNOWN_FIELD,
            place,
            "%s has no field `%s`".formatted(old.name(), entry),
            Spelling.hint(entry, all.stream().map(Paths::text).toList())
                .orElse("write a path such as `spec.size` or `spec.ports[*].name`"));
      } else if (lost.stream().noneMatch(field -> names(entry, field))) {
        findings.error(
            Code.INVALID_VALUE,
            place,
            "%s is not dropped, because its value reaches %s".formatted(entry, hub.name()));
      }
    }
    return isSound;
  }

  private void reportLost(List<String> field) {
    String text = Paths.text(field);
    findings.error(
        Code.UNMAPPED_FIELD,
        new Place.Key(at.key(field.getFirst())),
        "%s of %s maps nowhere in %s".formatted(text, old.name(), hub.name()),
        "read it in conversion.toHub, or list `%s` in conversion.dropped".formatted(text));
  }

  /** Without such a field, a converted instance could not be written back. */
  private void checkRequired(
      List<String> path,
      Schema schema,
      Version target,
      Version source,
      List<Assignment> assignments,
      String mapping) {
    List<String> required = Json.texts(schema.json().path("required"));
    inner(schema)
        .forEach(
            (key, field) -> {
              List<String> inner = Paths.then(path, key);
              if (isSetBy(assignments, inner)) {
                return;
              }
              if (isCopied(inner, field, source)
                  || assignments.stream().anyMatch(one -> Paths.startsWith(one.target(), inner))) {
                checkRequired(inner, field, target, source, assignments, mapping);
              } else if (required.contains(key) && !field.json().has("default")) {
                findings.error(
                    Code.MISSING_FIELD,
                    new Place.Key(at),
                    "%s requires %s, and an instance of %s has no value for it"
                        .formatted(target.name(), Paths.text(inner), source.name()),
                    "set it in conversion.%s, or give it a default".formatted(mapping));
              }
            });
  }

  private static boolean isCopied(List<String> path, Schema field, Version source) {
    Optional<Schema> other = Optional.of(source.schema());
    for (String key : path) {
      other = other.flatMap(schema -> below(schema, key));
    }
    return other
        .filter(
            one ->
                LostFields.hasRoomFor(one.json(), field.json())
                    || LostFields.hasRoomFor(field.json(), one.json()))
        .isPresent();
  }

  /** The API server then changes only {@code apiVersion}, and checks nothing against the hub. */
  private void checkUnconverted() {
    for (String change : VersionChange.breakingStep(sectionsOf(old), sectionsOf(hub))) {
      findings.error(
          Code.UNMAPPED_FIELD,
          new Place.Key(at),
          "%s has no conversion, and the step to %s is breaking: %s"
              .formatted(old.name(), hub.name(), change),
          "declare the field alike in both versions, or add a `conversion`");
    }
  }

  private static JsonNode sectionsOf(Version version) {
    ObjectNode root = Schemas.typed("object");
    Mapping.SECTIONS.forEach(
        one -> root.withObjectProperty("properties").set(one, version.section(one)));
    return root;
  }
}
