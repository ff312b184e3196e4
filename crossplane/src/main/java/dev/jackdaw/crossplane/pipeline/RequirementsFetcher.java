package dev.jackdaw.crossplane.pipeline;

import com.google.protobuf.ByteString;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Schema;
import dev.jackdaw.crossplane.wire.Wire;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Fetches what a step is given beside the XR: required resources and schemas, and the data of
 * Secrets.
 */
record RequirementsFetcher(PipelineEnvironment environment) {
  private static final int DEEPEST_SCHEMA = 64;

  /** Those that the Composition declares for the step. */
  static Wire.Requirements declaredBy(JsonNode step) {
    Wire.Requirements.Builder wanted = Wire.Requirements.newBuilder();
    for (JsonNode item : step.at("/requirements/requiredResources")) {
      Wire.ResourceSelector.Builder selector =
          Wire.ResourceSelector.newBuilder()
              .setApiVersion(Json.text(item.path("apiVersion")))
              .setKind(Json.text(item.path("kind")))
              .setNamespace(Json.text(item.path("namespace")));
      item.path("matchLabels")
          .forEachEntry(
              (key, value) -> selector.getMatchLabelsBuilder().putLabels(key, Json.text(value)));
      item.path("name").stringValueOpt().ifPresent(selector::setMatchName);
      wanted.putResources(Json.text(item.path("requirementName")), selector.build());
    }
    for (JsonNode item : step.at("/requirements/requiredSchemas")) {
      wanted.putSchemas(
          Json.text(item.path("requirementName")),
          Wire.SchemaSelector.newBuilder()
              .setApiVersion(Json.text(item.path("apiVersion")))
              .setKind(Json.text(item.path("kind")))
              .build());
    }
    return wanted.build();
  }

  void answer(Wire.Requirements wanted, Wire.Request.Builder request) {
    wanted
        .getResourcesMap()
        .forEach((name, selector) -> request.putRequiredResources(name, resources(selector)));
    wanted
        .getExtraResourcesMap()
        .forEach((name, selector) -> request.putExtraResources(name, resources(selector)));
    wanted
        .getSchemasMap()
        .forEach((name, selector) -> request.putRequiredSchemas(name, schema(selector)));
  }

  void addCredentials(JsonNode step, Wire.Request.Builder request) {
    for (JsonNode credential : step.path("credentials")) {
      String namespace = Json.text(credential.at("/secretRef/namespace"));
      String name = Json.text(credential.at("/secretRef/name"));
      String missing =
          "the Secret %s/%s, for its credentials, does not exist".formatted(namespace, name);
      Map<String, ByteString> data =
          secret(namespace, name).orElseThrow(() -> new CannotCompose(missing));
      request.putCredentials(
          Json.text(credential.path("name")),
          Wire.Credentials.newBuilder()
              .setCredentialData(Wire.Credentials.Data.newBuilder().putAllData(data))
              .build());
    }
  }

  /** With its connection details. An object in a namespace can name only a Secret there. */
  Wire.Resource observed(JsonNode object) {
    JsonNode ref = object.at("/spec/writeConnectionSecretToRef");
    String namespace =
        object.at("/metadata/namespace").stringValue(Json.text(ref.path("namespace")));
    return Wire.Resource.newBuilder()
        .setResource(Structs.of(object))
        .putAllConnectionDetails(secret(namespace, Json.text(ref.path("name"))).orElse(Map.of()))
        .build();
  }

  private Optional<Map<String, ByteString>> secret(String namespace, String name) {
    if (name.isEmpty() || namespace.isEmpty()) {
      return Optional.empty();
    }
    List<ObjectNode> found =
        environment.objects().find(PipelineEnvironment.Query.secret(namespace, name));
    if (found.isEmpty()) {
      return Optional.empty();
    }
    var data = new HashMap<String, ByteString>();
    try {
      for (var entry : found.getFirst().path("data").properties()) {
        byte[] value = Base64.getDecoder().decode(Json.text(entry.getValue()));
        data.put(entry.getKey(), ByteString.copyFrom(value));
      }
    } catch (IllegalArgumentException _) {
      throw new CannotCompose(
          "the data of the Secret %s/%s is not base64".formatted(namespace, name));
    }
    return Optional.of(data);
  }

  private Wire.Resources resources(Wire.ResourceSelector selector) {
    if (selector.hasMatchName() && selector.getMatchName().isEmpty()) {
      return Wire.Resources.getDefaultInstance();
    }
    var query =
        new PipelineEnvironment.Query(
            ApiKind.of(selector.getApiVersion(), selector.getKind()),
            selector.getNamespace(),
            selector.getMatchName(),
            new TreeMap<>(selector.getMatchLabels().getLabelsMap()));
    return Wire.Resources.newBuilder()
        .addAllItems(
            environment.objects().find(query).stream()
                .sorted(
                    Comparator.comparing(
                        object ->
                            Json.text(object.at("/metadata/namespace"))
                                + "/"
                                + Metadata.of(object).name()))
                .map(object -> Wire.Resource.newBuilder().setResource(Structs.of(object)).build())
                .toList())
        .build();
  }

  private Wire.Schema schema(Wire.SchemaSelector selector) {
    Wire.Schema.Builder answer = Wire.Schema.newBuilder();
    environment
        .kinds()
        .find(ApiKind.of(selector.getApiVersion(), selector.getKind()))
        .ifPresent(
            kind -> answer.setOpenapiV3(Structs.of(inlined(kind.schema(), new ArrayList<>()))));
    return answer.build();
  }

  /** A schema that contains itself ends in a plain object there. */
  private static JsonNode inlined(Schema schema, List<JsonNode> above) {
    if (above.size() > DEEPEST_SCHEMA
        || above.stream().anyMatch(outer -> outer.equals(schema.json()))) {
      return Json.object().put("type", "object");
    }
    above.add(schema.json());
    ObjectNode copy = Json.fieldsOf(schema.json());
    if (!schema.propertyNames().isEmpty()) {
      ObjectNode properties = copy.putObject("properties");
      for (String name : schema.propertyNames()) {
        schema.property(name).ifPresent(field -> properties.set(name, inlined(field, above)));
      }
    }
    schema.items().ifPresent(items -> copy.set("items", inlined(items, above)));
    schema
        .additionalProperties()
        .ifPresent(values -> copy.set("additionalProperties", inlined(values, above)));
    above.removeLast();
    return copy;
  }
}
