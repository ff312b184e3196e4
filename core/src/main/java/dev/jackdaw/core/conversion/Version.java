package dev.jackdaw.core.conversion;

import dev.jackdaw.core.crd.CrdVersions;
import dev.jackdaw.core.schema.Schema;
import dev.jackdaw.core.schema.Schemas;
import tools.jackson.databind.JsonNode;

/** One version of a kind, with the schema of a whole instance. */
record Version(String name, Schema schema) {
  static Version of(CrdVersions versions, String name) {
    return new Version(name, Schema.of(versions.schema(name)));
  }

  JsonNode section(String section) {
    return schema.property(section).map(Schema::json).orElseGet(Schemas::anyObject);
  }
}
