package dev.jackdaw.core.schema;

import static java.util.stream.Collectors.joining;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.sandbox.Sandbox;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Turns what the sandbox serves into the files that {@link BuiltInKinds} reads. */
final class ServedSchemas {
  /** Tells the server's own groups from those that other tests have added with a CRD. */
  private static final String OWN_GROUPS =
      "/apis/apiregistration.k8s.io/v1/apiservices"
          + "?labelSelector=kube-aggregator.kubernetes.io/automanaged%3Donstart";

  private ServedSchemas() {}

  static Map<String, String> asBundle() {
    var apiVersions = new TreeSet<String>();
    apiVersions.add("apiregistration.k8s.io/v1"); // The list of groups does not list its own.
    for (JsonNode service : get(OWN_GROUPS).path("items")) {
      JsonNode spec = service.path("spec");
      apiVersions.add(
          new ApiKind(Json.text(spec.path("group")), Json.text(spec.path("version")), "")
              .apiVersion());
    }

    var files = new TreeMap<String, String>();
    var index = new TreeSet<String>();
    for (String apiVersion : apiVersions) {
      String path = (apiVersion.contains("/") ? "/apis/" : "/api/") + apiVersion;
      JsonNode document = get("/openapi/v3" + path);
      var used = new TreeMap<String, JsonNode>();
      for (JsonNode resource : get(path).path("resources")) {
        String plural = Json.text(resource.path("name"));
        if (!plural.contains("/")) {
          String kind = Json.text(resource.path("kind"));
          String scope = resource.path("namespaced").asBoolean() ? "Namespaced" : "Cluster";
          index.add(String.join("\t", apiVersion, kind, plural, scope) + "\n");
          keepKind(ApiKind.of(apiVersion, kind), document, used);
        }
      }
      files.put(BuiltInKinds.fileOf(apiVersion), oneSchemaALine(used));
    }
    files.put(BuiltInKinds.INDEX, String.join("", index));
    return files;
  }

  private static void keepKind(ApiKind kind, JsonNode document, Map<String, JsonNode> used) {
    JsonNode root = OpenApi.schemaOf(document, kind).orElseThrow().json();
    JsonNode components = document.path("components").path("schemas");
    components.forEachEntry(
        (name, schema) -> {
          if (schema.equals(root)) {
            keep(name, components, used);
          }
        });
  }

  private static void keep(String name, JsonNode components, Map<String, JsonNode> used) {
    if (!used.containsKey(name)) {
      JsonNode schema = withoutDescriptions(components.path(name));
      used.put(name, schema);
      for (JsonNode reference : schema.findValues("$ref")) {
        if (reference.isString()) { // The schema of a CRD has a property of that name.
          keep(reference.stringValue().replaceFirst(".*/", ""), components, used);
        }
      }
    }
  }

  /** Also sorts keys. A property that is called {@code description} is a map, and stays. */
  private static JsonNode withoutDescriptions(JsonNode value) {
    if (value.isArray()) {
      return Json.array().addAll(value.valueStream().map(v -> withoutDescriptions(v)).toList());
    }
    if (!value.isObject()) {
      return value;
    }
    ObjectNode copy = Json.object();
    for (String key : new TreeSet<>(value.propertyNames())) {
      if (!key.equals("description") || !value.path(key).isString()) {
        copy.set(key, withoutDescriptions(value.path(key)));
      }
    }
    return copy;
  }

  private static String oneSchemaALine(Map<String, JsonNode> schemas) {
    return schemas.entrySet().stream()
        .map(schema -> "\"%s\":%s".formatted(schema.getKey(), schema.getValue()))
        .collect(joining(",\n", "{\"components\":{\"schemas\":{\n", "\n}}}\n"));
  }

  private static JsonNode get(String path) {
    return Json.parse(Sandbox.shared().kubectl("get", "--raw", path).orThrow());
  }
}
