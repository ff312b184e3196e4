package dev.jackdaw.kube.discovery;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.schema.ScaleTargets;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * What one API group serves. It reads the group's own documents rather than the aggregated one: a
 * broken extension server then shows as an error, and only to those who ask about its group.
 */
final class ApiGroup {
  private static final String JSON = "application/json";

  /** Past this many, a version is remembered only if the group lists it. Users may name any. */
  static final int MOST_VERSIONS = 8;

  private final ApiServer server;
  private final String name;
  private final long settledAt;
  private final boolean keepsDescriptions;
  private final CachedDocuments<List<ResourceType>> typesByPreference;
  private final CachedDocuments<List<ResourceType>> types;
  private final CachedDocuments<Optional<Schemas>> schemas;

  ApiGroup(ApiServer server, String name, long settledAt, boolean keepsDescriptions) {
    this.server = server;
    this.name = name;
    this.settledAt = settledAt;
    this.keepsDescriptions = keepsDescriptions;
    typesByPreference = new CachedDocuments<>(_ -> fetchEveryVersion(), settledAt);
    types = new CachedDocuments<>(this::fetchTypes, settledAt);
    schemas = new CachedDocuments<>(this::fetchSchemas, settledAt);
  }

  Optional<ResourceType> preferred(String kind) {
    return typesByPreference.lookUp(name, served -> first(served, kind));
  }

  Optional<KindSchema> find(ApiKind kind) {
    Map<String, List<ResourceType>> known = types.all();
    if (known.size() >= MOST_VERSIONS && !known.containsKey(kind.version()) && !lists(kind)) {
      return Optional.empty();
    }
    return types
        .lookUp(kind.version(), served -> first(served, kind.kind()))
        .flatMap(this::withSchema);
  }

  private boolean lists(ApiKind kind) {
    return typesByPreference
        .lookUp(name, served -> served.stream().filter(one -> one.kind().equals(kind)).findAny())
        .isPresent();
  }

  boolean knowsNoKind() {
    return Stream.of(types, typesByPreference)
        .allMatch(documents -> documents.all().values().stream().allMatch(List::isEmpty));
  }

  void refresh() {
    List.of(typesByPreference, types, schemas).forEach(CachedDocuments::refresh);
  }

  /**
   * Differs once the group has been forgotten, or any of its kinds or schemas has been found
   * changed.
   */
  String stamp() {
    return settledAt
        + "/"
        + (types.changes() + typesByPreference.changes())
        + "/"
        + schemas.changes();
  }

  boolean isSettling() {
    return System.nanoTime() - settledAt < 0;
  }

  private Optional<KindSchema> withSchema(ResourceType type) {
    ApiKind kind = type.kind();
    return schemas
        .lookUp(kind.version(), document -> document.flatMap(published -> published.of(kind)))
        .map(schema -> new KindSchema(type, schema, replicasOf(type)));
  }

  /** Discovery says whether a kind can be scaled, but only its CRD says by which field. */
  private Optional<List<String>> replicasOf(ResourceType type) {
    Optional<List<String>> builtIn = ScaleTargets.ofBuiltIn(type.kind().groupKind());
    if (builtIn.isPresent() || !hasScale(type)) {
      return builtIn;
    }
    var crd = new ObjectRef(Crds.TYPE, "", type.resource());
    return ApiException.unless(ApiException::isForbidden, () -> server.get(crd))
        .flatMap(found -> found)
        .stream()
        .flatMap(found -> Crds.kinds(found).stream())
        .filter(served -> served.type().equals(type))
        .findFirst()
        .flatMap(KindSchema::replicas)
        .or(() -> Optional.of(ScaleTargets.SPEC_REPLICAS));
  }

  private boolean hasScale(ResourceType type) {
    return types.lookUp(type.kind().version(), Optional::of).stream()
        .flatMap(List::stream)
        .anyMatch(served -> served.plural().equals(type.plural() + "/scale"));
  }

  private static Optional<ResourceType> first(List<ResourceType> served, String kind) {
    return served.stream()
        .filter(type -> !type.plural().contains("/")) // Subresources are listed too.
        .filter(type -> type.kind().kind().equals(kind))
        .findFirst();
  }

  private List<ResourceType> fetchEveryVersion() {
    if (name.isEmpty()) {
      return fetchTypes("v1");
    }
    JsonNode group = fetch(path());
    return Stream.concat(
            group.path("preferredVersion").asOptional().stream(),
            group.path("versions").valueStream())
        .map(version -> Json.text(version.path("version")))
        .distinct()
        .flatMap(version -> fetchTypes(version).stream())
        .toList();
  }

  private List<ResourceType> fetchTypes(String version) {
    return fetch(path() + "/" + version)
        .path("resources")
        .valueStream()
        .map(
            resource ->
                new ResourceType(
                    new ApiKind(name, version, Json.text(resource.path("kind"))),
                    Json.text(resource.path("name")),
                    resource.path("namespaced").asBoolean(false)))
        .toList();
  }

  private Optional<Schemas> fetchSchemas(String version) {
    return server
        .document("openapi/v3/" + path() + "/" + version, JSON)
        .map(published -> new Schemas(published, keepsDescriptions));
  }

  private JsonNode fetch(String path) {
    return server.document(path, JSON).map(Json::parse).orElseGet(Json::object);
  }

  private String path() {
    return name.isEmpty() ? "api" : "apis/" + name;
  }
}
