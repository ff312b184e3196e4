package dev.jackdaw.authoring.schema;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectMeta;
import dev.jackdaw.core.schema.OwnCrds;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.schema.Schema;
import dev.jackdaw.core.schema.Schemas;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The keys of a definition and of a Graph: their CRDs, with what a CRD leaves unsaid. */
public final class KindFormats {
  static final JsonNode NESTED_NODES = Json.object().put("$ref", "#/components/schemas/nodes");

  public static final Schema DEFINITION = Schema.of(documentOf(KroKinds.DEFINITION));

  /** It is recursive, since a node may hold a graph. */
  public static final Schema GRAPH = graph();

  private KindFormats() {}

  private static Schema graph() {
    ObjectNode document = documentOf(KroKinds.GRAPH);
    ObjectNode nodes = document.withObject("/properties/spec/properties/nodes");
    ObjectNode nested = nodes.withObject("/items/properties/graph").without(Schemas.PRESERVE);
    nested.putObject("properties").set("nodes", NESTED_NODES);
    nested.putArray("required").add("nodes");
    return Schema.of(document, Json.object().set("nodes", nodes));
  }

  private static ObjectNode documentOf(ResourceType type) {
    ObjectNode document =
        OwnCrds.all().stream()
            .filter(crd -> Json.text(crd.at("/spec/names/plural")).equals(type.plural()))
            .findFirst()
            .orElseThrow()
            .withObject("/spec/versions/0/schema/openAPIV3Schema")
            .deepCopy();
    document.putArray("required").add("apiVersion").add("kind").add("metadata").add("spec");
    ObjectNode fields = document.withObjectProperty("properties");
    fields.withObjectProperty("apiVersion").putArray("enum").add(type.kind().apiVersion());
    fields.withObjectProperty("kind").putArray("enum").add(type.kind().kind());
    fields.set("metadata", ObjectMeta.SCHEMA.deepCopy());
    fields
        .withObject("/metadata/properties/managedFields/items/properties")
        .set("fieldsV1", Schemas.anyObject());
    fields.set("status", Schemas.anyObject().put("description", "Written by the controller."));
    allowNulls(document);
    return document;
  }

  /** The API server drops a key that has no value. An enum is left, or editors would offer null. */
  private static void allowNulls(JsonNode schema) {
    List<String> required = Json.texts(schema.path("required"));
    schema
        .path("properties")
        .forEachEntry(
            (name, field) -> {
              if (!required.contains(name) && !field.has("enum")) {
                ((ObjectNode) field).put("nullable", true);
              }
              allowNulls(field);
            });
    schema.optional("items").ifPresent(KindFormats::allowNulls);
    schema.optional("additionalProperties").ifPresent(KindFormats::allowNulls);
  }
}
