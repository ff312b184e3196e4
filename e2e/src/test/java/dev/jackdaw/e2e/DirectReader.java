package dev.jackdaw.e2e;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.Connection;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads what {@code kubectl get} would, without the tenth of a second that starting kubectl costs
 * at every poll. It gives no answer for a word that names no kind or several, so ask kubectl then.
 */
final class DirectReader {
  private static final Map<Path, DirectReader> BY_KUBECONFIG = new ConcurrentHashMap<>();

  private final ApiServer server;
  private volatile List<Served> served = List.of();

  private record Served(String group, String version, JsonNode resource) {
    String kind() {
      return Json.text(resource.at("/responseKind/kind")).toLowerCase(Locale.ROOT);
    }

    String qualified(String name) {
      return group.isEmpty() ? name : name + "." + group;
    }

    boolean isCalled(String word) {
      return Stream.concat(
              Stream.of(kind(), Json.text(resource.path("resource"))),
              Json.texts(resource.path("shortNames")).stream())
          .anyMatch(name -> word.equalsIgnoreCase(name) || word.equalsIgnoreCase(qualified(name)));
    }

    String path(String namespace) {
      boolean namespaced = Json.text(resource.path("scope")).equals("Namespaced");
      return "%s/%s/%s%s"
          .formatted(
              group.isEmpty() ? "api" : "apis/" + group,
              version,
              namespaced ? "namespaces/" + namespace + "/" : "",
              Json.text(resource.path("resource")));
    }
  }

  private DirectReader(Path kubeconfig) {
    server = ApiServer.connect(Connection.to(kubeconfig));
  }

  static DirectReader of(Path kubeconfig) {
    return BY_KUBECONFIG.computeIfAbsent(kubeconfig, DirectReader::new);
  }

  /** The object {@code kind/name}, or a missing node. */
  Optional<JsonNode> get(String namespace, String object) {
    String[] parts = object.split("/", 2);
    if (parts.length < 2) {
      return Optional.empty();
    }
    Optional<JsonNode> found = known(parts[0]).flatMap(kind -> read(kind, namespace, parts[1]));
    if (found.isPresent()) {
      return found;
    }
    // A 404 may mean that the kind has changed.
    discover();
    return known(parts[0])
        .map(kind -> read(kind, namespace, parts[1]).orElse(MissingNode.getInstance()));
  }

  /** As {@code kubectl get KINDS -o name}. */
  Optional<List<String>> list(String namespace, String kinds) {
    discover();
    var names = new ArrayList<String>();
    for (String word : kinds.split(",", -1)) {
      Optional<Served> kind = known(word);
      Optional<JsonNode> list = kind.flatMap(one -> read(one.path(namespace)));
      if (list.isEmpty()) {
        return Optional.empty();
      }
      String prefix = kind.get().qualified(kind.get().kind()) + "/";
      list.get()
          .path("items")
          .forEach(item -> names.add(prefix + Json.text(item.at("/metadata/name"))));
    }
    return Optional.of(names);
  }

  private Optional<JsonNode> read(Served kind, String namespace, String name) {
    Optional<JsonNode> object = read(kind.path(namespace) + "/" + name);
    object.ifPresent(one -> ((ObjectNode) one.path("metadata")).remove("managedFields"));
    return object;
  }

  private Optional<JsonNode> read(String path) {
    return server.document(path, "application/json").map(Json::parse);
  }

  private Optional<Served> known(String word) {
    List<Served> matches = served.stream().filter(kind -> kind.isCalled(word)).toList();
    // The versions of a group come in order of preference.
    boolean oneGroup = matches.stream().map(Served::group).distinct().count() == 1;
    return oneGroup ? Optional.of(matches.getFirst()) : Optional.empty();
  }

  private void discover() {
    var kinds = new ArrayList<Served>();
    for (String root : List.of("api", "apis")) {
      byte[] groups = server.document(root, ApiServer.AGGREGATED_DISCOVERY).orElseThrow();
      for (JsonNode group : Json.parse(groups).path("items")) {
        String name = Json.text(group.at("/metadata/name"));
        for (JsonNode version : group.path("versions")) {
          for (JsonNode resource : version.path("resources")) {
            kinds.add(new Served(name, Json.text(version.path("version")), resource));
          }
        }
      }
    }
    served = kinds;
  }
}
