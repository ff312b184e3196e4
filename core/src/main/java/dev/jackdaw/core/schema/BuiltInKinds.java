package dev.jackdaw.core.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jackdaw.core.document.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.JsonNode;

/**
 * The kinds that a stock API server serves, from the bundle that {@code scripts/update-schemas}
 * writes. The schemas of a group version are read when one of its kinds is first asked for.
 */
public final class BuiltInKinds implements Catalog {
  /** Lines of apiVersion, kind, plural and scope, separated by tabs. */
  static final String INDEX = "kinds.tsv";

  private final Map<ApiKind, ResourceType> types = new LinkedHashMap<>();
  private final Map<String, JsonNode> documents = new ConcurrentHashMap<>();

  public BuiltInKinds() {
    for (String line : resource(INDEX).split("\n", 0)) {
      String[] cells = line.split("\t", 0);
      ApiKind kind = ApiKind.of(cells[0], cells[1]);
      types.put(kind, new ResourceType(kind, cells[2], cells[3].equals("Namespaced")));
    }
  }

  @Override
  public Optional<KindSchema> find(ApiKind kind) {
    ResourceType type = types.get(kind);
    if (type == null) {
      return Optional.empty();
    }
    return OpenApi.schemaOf(documentOf(kind), kind).map(schema -> new KindSchema(type, schema));
  }

  /** The OpenAPI document of each kind, so a group version's may come several times. */
  List<JsonNode> documents() {
    return types.keySet().stream().map(this::documentOf).toList();
  }

  private JsonNode documentOf(ApiKind kind) {
    return documents.computeIfAbsent(fileOf(kind.apiVersion()), file -> Json.parse(resource(file)));
  }

  @Override
  public List<ApiKind> kinds() {
    return List.copyOf(types.keySet());
  }

  static String fileOf(String apiVersion) {
    return apiVersion.replace('/', '_') + ".json";
  }

  private static String resource(String name) {
    try (InputStream in = BuiltInKinds.class.getResourceAsStream("builtin/" + name)) {
      return new String(Objects.requireNonNull(in, name).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
