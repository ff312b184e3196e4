package dev.jackdaw.core.schema;

import dev.jackdaw.core.document.Json;
import java.util.List;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What a CustomResourceDefinition makes an API server serve. */
public final class Crds {
  public static final ApiKind KIND =
      new ApiKind("apiextensions.k8s.io", "v1", "CustomResourceDefinition");
  public static final ResourceType TYPE =
      new ResourceType(KIND, "customresourcedefinitions", false);

  private Crds() {}

  /** One kind for each served version, with its schema as the server would publish it. */
  public static List<KindSchema> kinds(JsonNode crd) {
    return kinds(crd, version -> version.path("served").booleanValue(false));
  }

  public static List<KindSchema> kindsServedOrNot(JsonNode crd) {
    return kinds(crd, _ -> true);
  }

  private static List<KindSchema> kinds(JsonNode crd, Predicate<JsonNode> wanted) {
    JsonNode spec = crd.path("spec");
    return spec.path("versions")
        .valueStream()
        .filter(wanted)
        .map(
            version ->
                new KindSchema(
                    type(spec, version), published(version), ScaleTargets.ofCrdVersion(version)))
        .toList();
  }

  /** How the objects of one version of a CRD's spec are addressed. */
  public static ResourceType type(JsonNode spec, JsonNode version) {
    var kind =
        new ApiKind(
            Json.text(spec.path("group")),
            Json.text(version.path("name")),
            Json.text(spec.path("names").path("kind")));
    return new ResourceType(
        kind,
        Json.text(spec.path("names").path("plural")),
        !Json.text(spec.path("scope")).equals("Cluster"));
  }

  private static Schema published(JsonNode version) {
    ObjectNode root =
        version.path("schema").path("openAPIV3Schema") instanceof ObjectNode declared
            ? declared.deepCopy()
            : Schemas.anyObject();
    completeEmbeddedResources(root);
    addObjectFields(root);
    return Schema.of(root);
  }

  private static void completeEmbeddedResources(JsonNode schema) {
    schema.path("properties").forEach(Crds::completeEmbeddedResources);
    for (String keyword : List.of("items", "additionalProperties")) {
      if (schema.path(keyword).isObject()) {
        completeEmbeddedResources(schema.path(keyword));
      }
    }
    if (schema instanceof ObjectNode object && Schema.of(schema).isEmbeddedResource()) {
      addObjectFields(object);
    }
  }

  private static void addObjectFields(ObjectNode schema) {
    ObjectNode properties =
        schema.path("properties") instanceof ObjectNode declared
            ? declared
            : schema.putObject("properties");
    properties.putObject("apiVersion").put("type", "string");
    properties.putObject("kind").put("type", "string");
    properties.set("metadata", withNameRules(properties.at("/metadata/properties/name")));
  }

  /** Whether the kind's CRD asks more of a name than Kubernetes does. */
  public static boolean hasNameRules(KindSchema kind) {
    JsonNode name = kind.schema().json().at("/properties/metadata/properties/name");
    return name.isObject() && !name.equals(ObjectMeta.SCHEMA.at("/properties/name"));
  }

  /** The server enforces what a CRD says of the name, though it does not publish it. */
  private static JsonNode withNameRules(JsonNode name) {
    if (!(name instanceof ObjectNode declared)) {
      return ObjectMeta.SCHEMA;
    }
    JsonNode metadata = ObjectMeta.SCHEMA.deepCopy();
    metadata.withObject("/properties/name").setAll(declared);
    return metadata;
  }
}
