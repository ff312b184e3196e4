package dev.jackdaw.core.simpleschema;

import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.DnsNames;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The other definitions whose specs a definition uses as types, directly or through each other.
 *
 * @param importer the name of that definition
 * @param schemas the {@code spec} and {@code types} of each that exists, by its name
 * @param isRecorded whether they are a revision's, and so may be older than the definitions
 */
public record Imports(String importer, ObjectNode schemas, boolean isRecorded) {
  /** On a revision, holds the schemas, so that it compiles whatever becomes of the definitions. */
  public static final String ANNOTATION = "jackdaw.dev/imported-schemas";

  static final String PREFIX = "rgd.";

  /** Half of what an object's annotations may hold. */
  static final int MAX_KIBIBYTES = 128;

  public static Imports none(String importer) {
    return new Imports(importer, Json.object(), false);
  }

  /**
   * Takes any input.
   *
   * @param schemaOf gives the {@code spec.schema} of the definition with a name
   */
  public static Imports of(JsonNode definition, Function<String, Optional<JsonNode>> schemaOf) {
    String importer = Metadata.of(definition).name();
    ObjectNode schemas = Json.object();
    Set<String> asked = new HashSet<>(Set.of(importer));
    var wanted = new ArrayDeque<String>();
    addNamesIn(definition.at("/spec/schema"), wanted);
    definition.at("/spec/schema/previousVersions").forEach(version -> addNamesIn(version, wanted));
    while (!wanted.isEmpty()) {
      String name = wanted.remove();
      if (asked.add(name) && DnsNames.isSubdomain(name)) {
        schemaOf
            .apply(name)
            .ifPresent(
                schema -> {
                  schemas.set(name, Json.fieldsOf(schema).retain("spec", "types"));
                  addNamesIn(schema, wanted);
                });
      }
    }
    return new Imports(importer, schemas, false);
  }

  public static Imports recordedOn(Metadata revision, String importer) {
    return revision.jsonAnnotation(ANNOTATION) instanceof ObjectNode schemas
        ? new Imports(importer, schemas, true)
        : none(importer);
  }

  public boolean isEmpty() {
    return schemas.isEmpty();
  }

  public Optional<JsonNode> schemaOf(String definition) {
    return schemas.optional(definition);
  }

  public boolean differFrom(Imports other) {
    return !Json.same(schemas, other.schemas);
  }

  /** Puts the record into a new revision's metadata. */
  public void recordIn(ObjectNode metadata) {
    if (!isEmpty()) {
      metadata.withObjectProperty("annotations").put(ANNOTATION, schemas.toString());
    }
  }

  /** A merge patch that replaces a revision's record. */
  public ObjectNode patchFor(Metadata revision) {
    ObjectNode patch = revision.newPatch();
    patch.withObject("/metadata/annotations").putNull(ANNOTATION);
    recordIn(patch.withObjectProperty("metadata"));
    return patch;
  }

  private static void addNamesIn(JsonNode schema, Collection<String> names) {
    var values = new ArrayDeque<>(List.of(schema.path("spec"), schema.path("types")));
    while (!values.isEmpty()) {
      JsonNode value = values.remove();
      values.addAll(value.values());
      if (Json.text(value).contains(PREFIX)) {
        var declaration = new Declaration(value.stringValue(), FieldPath.of("spec"));
        TypeExpression.parse(declaration, new Findings())
            .map(TypeExpression::name)
            .filter(name -> name.startsWith(PREFIX) && !schema.path("types").has(name))
            .ifPresent(name -> names.add(name.substring(PREFIX.length())));
      }
    }
  }
}
