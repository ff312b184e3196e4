package dev.jackdaw.core.definition;

import dev.jackdaw.core.crd.InstanceCrd;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.schema.ObjectMeta;
import dev.jackdaw.core.schema.Schema;
import dev.jackdaw.core.schema.Schemas;
import dev.jackdaw.core.simpleschema.Imports;
import dev.jackdaw.core.simpleschema.NameValidation;
import dev.jackdaw.core.simpleschema.SimpleSchema;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What an author declared about instances.
 *
 * @param spec the OpenAPI schema of their spec
 * @param sound whether nothing in {@code spec.schema}, its status, rules and previous versions
 *     aside, has been reported
 * @param mayBeOutdated whether it has another definition's spec as a revision recorded it
 */
record InstanceSchema(JsonNode spec, boolean namespaced, boolean sound, boolean mayBeOutdated) {
  static InstanceSchema of(DefinitionSpec definition, Imports imports, Findings findings) {
    JsonNode schema = definition.schema();
    // What admission reported may have been the spec, under a misspelt key.
    boolean lost = !schema.has("spec") && (!schema.isObject() || hasMistakes(findings));
    ObjectNode spec = SimpleSchema.toOpenApi(schema, DefinitionSpec.SCHEMA, imports, findings);
    var _ = NameValidation.toOpenApi(schema, findings); // InstanceCrd puts it in the CRD.
    if (lost) {
      spec.put(Schemas.PRESERVE, true);
    }
    return new InstanceSchema(
        spec, definition.isNamespaced(), !lost && !hasMistakes(findings), imports.isRecorded());
  }

  /** The schema of the variable that holds the instance. */
  Schema variable() {
    JsonNode metadata = ObjectMeta.SCHEMA;
    if (!namespaced) {
      metadata = metadata.deepCopy();
      metadata.withObjectProperty("properties").remove("namespace");
    }
    return Schema.of(InstanceCrd.objectSchema(metadata, spec));
  }

  private static boolean hasMistakes(Findings findings) {
    FieldPath rules = DefinitionSpec.SCHEMA.key(Validations.FIELD);
    return findings.errors().stream()
        .map(error -> error.at().path())
        .filter(path -> !path.startsWith(rules) && !path.startsWith(PreviousVersions.PATH))
        .anyMatch(path -> path.startsWith(DefinitionSpec.SCHEMA));
  }
}
