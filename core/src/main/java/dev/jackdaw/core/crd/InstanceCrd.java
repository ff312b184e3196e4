package dev.jackdaw.core.crd;

import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.schema.Schemas;
import dev.jackdaw.core.simpleschema.NameValidation;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Builds the CRD of a graph's instances. Empty values are left out, as the API server leaves them
 * out, so that the result can be compared with what it stores.
 */
public final class InstanceCrd {
  private static final List<String> COLUMN_FIELDS =
      List.of("name", "type", "format", "description", "priority", "jsonPath");

  private InstanceCrd() {}

  /**
   * The CRD that serves {@code type}.
   *
   * @param schema a definition's {@code spec.schema}, for its names, columns and metadata
   * @param spec the OpenAPI schema of an instance's spec
   * @param status the OpenAPI schema of an instance's status
   * @param rules over the whole instance
   */
  public static ObjectNode of(
      ResourceType type, JsonNode schema, JsonNode spec, JsonNode status, ArrayNode rules) {
    ObjectNode crd = new ObjectRef(Crds.TYPE, "", type.resource()).named(Json.object());
    ObjectNode metadata = crd.withObjectProperty("metadata");
    copyUnlessEmpty(schema.path("metadata"), metadata, List.of("labels", "annotations"));

    ObjectNode crdSpec = crd.putObject("spec").put("group", type.kind().group());
    String kind = type.kind().kind();
    ObjectNode names =
        crdSpec
            .putObject("names")
            .put("kind", kind)
            .put("listKind", kind + "List")
            .put("plural", type.plural())
            .put("singular", kind.toLowerCase(Locale.ROOT));
    copyUnlessEmpty(schema, names, List.of("shortNames", "categories"));
    crdSpec.put("scope", type.namespaced() ? "Namespaced" : "Cluster");

    JsonNode columns = schema.path("additionalPrinterColumns");
    crdSpec
        .putArray("versions")
        .add(version(type.kind().version(), columns, metadataSchema(schema), spec, status, rules));
    return crd;
  }

  static ObjectNode version(
      String name,
      JsonNode columns,
      JsonNode metadata,
      JsonNode spec,
      JsonNode status,
      ArrayNode rules) {
    ObjectNode version = Json.object().put("name", name).put("served", true).put("storage", true);
    version.putObject("subresources").putObject("status");
    version.set("additionalPrinterColumns", columns(columns));
    ObjectNode root = objectSchema(metadata, spec);
    root.withObjectProperty("properties").set("status", status);
    if (!rules.isEmpty()) {
      root.set(InstanceRules.KEYWORD, rules);
    }
    version.putObject("schema").set("openAPIV3Schema", root);
    return version;
  }

  /** The schema of a whole instance, without its status. */
  public static ObjectNode objectSchema(JsonNode metadata, JsonNode spec) {
    ObjectNode root = Schemas.objectOfStrings("apiVersion", "kind");
    root.withObjectProperty("properties").set("metadata", metadata).set("spec", spec);
    return root;
  }

  private static ObjectNode metadataSchema(JsonNode schema) {
    ObjectNode metadata = Schemas.typed("object");
    NameValidation.toOpenApi(schema, new Findings())
        .ifPresent(name -> metadata.putObject("properties").set("name", name));
    return metadata;
  }

  private static ArrayNode columns(JsonNode given) {
    ArrayNode columns = Json.array();
    for (JsonNode column : given) {
      copyUnlessEmpty(column, columns.addObject(), COLUMN_FIELDS);
    }
    return columns.isEmpty() ? columns.addAll(defaultColumns()) : columns;
  }

  private static List<ObjectNode> defaultColumns() {
    return List.of(
        column("State", "string", ".status.state")
            .put("description", "The state of a ResourceGraphDefinition instance"),
        column("Ready", "string", ".status.conditions[?(@.type==\"Ready\")].status")
            .put("description", "Whether a ResourceGraphDefinition instance is ready"),
        column("Age", "date", ".metadata.creationTimestamp")
            .put("description", "Age of the resource"));
  }

  private static ObjectNode column(String name, String type, String jsonPath) {
    return Json.object().put("name", name).put("type", type).put("jsonPath", jsonPath);
  }

  static void copyUnlessEmpty(JsonNode from, ObjectNode to, List<String> keys) {
    for (String key : keys) {
      JsonNode value = from.path(key);
      if (!Json.isZero(value)) {
        to.set(key, value.deepCopy());
      }
    }
  }
}
