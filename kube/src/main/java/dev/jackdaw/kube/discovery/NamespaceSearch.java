package dev.jackdaw.kube.discovery;

import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Searches the metadata of everything in a namespace that the client may list.
 *
 * @param isWanted is called from several threads
 */
public record NamespaceSearch(
    ApiServer server, Discovery discovery, String namespace, Predicate<ObjectNode> isWanted) {
  private static final int AT_ONCE = 8;
  private static final List<ResourceType> DATA_KINDS =
      List.of(
          new ResourceType(
              ApiKind.of("v1", "PersistentVolumeClaim"), "persistentvolumeclaims", true),
          new ResourceType(ApiKind.SECRET, "secrets", true));

  /**
   * Looks among claims, Secrets and the likely kinds, and then among all others.
   *
   * @throws ApiException if nothing was found and a list failed, unless that list was of an
   *     unlikely kind whose aggregated API is down
   */
  public Optional<ObjectRef> find(Set<ResourceType> likely) {
    var first = new HashSet<>(likely);
    first.addAll(DATA_KINDS);
    // A kind that cannot be listed must not hide an object of another kind.
    var failures = new ConcurrentLinkedQueue<ApiException>();
    Optional<ObjectRef> found =
        findAmong(first.stream(), _ -> false, failures)
            .or(
                () ->
                    findAmong(
                        discovery.namespacedTypes().stream().filter(type -> !first.contains(type)),
                        e -> e.code() == 503 && !e.isOutage(),
                        failures));
    if (found.isEmpty() && !failures.isEmpty()) {
      throw failures.remove();
    }
    return found;
  }

  private Optional<ObjectRef> findAmong(
      Stream<ResourceType> types, Predicate<ApiException> isIgnored, Queue<ApiException> failures) {
    // Every list runs to its end, since interrupting one would close the shared connection.
    List<List<ObjectRef>> found =
        types
            .sorted(Comparator.comparing(ResourceType::resource))
            .gather(Gatherers.mapConcurrent(AT_ONCE, type -> list(type, isIgnored, failures)))
            .toList();
    return found.stream().flatMap(List::stream).findFirst();
  }

  private List<ObjectRef> list(
      ResourceType type, Predicate<ApiException> isIgnored, Queue<ApiException> failures) {
    var found = new ArrayList<ObjectRef>();
    try {
      if (server.mayList(type, namespace)) {
        server.listMetadata(
            ListOptions.all(type).inNamespace(namespace),
            object -> {
              if (isWanted.test(object)) {
                found.add(ObjectRef.of(type, object));
              }
            });
      }
    } catch (ApiException e) {
      if (!e.isForbidden() && e.code() != 405 && !isIgnored.test(e)) {
        failures.add(e);
      }
    }
    return found;
  }
}
