package dev.jackdaw.core.child;

import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/** Decides whether deleting a Namespace would take along an object that must be kept. */
public final class NamespaceRetention {
  /** On a Namespace in which something was released, with that object's address. */
  public static final String HOLDS_RELEASED = "jackdaw.dev/holds-released";

  /** Earlier builds wrote this instead, and put no annotation on the object that they released. */
  private static final String OUTLIVES = "jackdaw.dev/outlives";

  /** Kubernetes copies a workload's annotations to these, and never takes them off. */
  private static final Set<ApiKind> WORKLOAD_HISTORY =
      Set.of(ApiKind.of("apps/v1", "ReplicaSet"), ApiKind.of("apps/v1", "ControllerRevision"));

  private NamespaceRetention() {}

  /**
   * Why the Namespace must be released and not deleted, if it must.
   *
   * @param search finds an object in the Namespace that {@link #keepsItsNamespace}
   */
  public static Optional<String> reasonToKeep(
      Metadata namespace, Supplier<Optional<ObjectRef>> search) {
    if (namespace.isTerminating()) {
      return Optional.empty();
    }
    return annotatedReason(namespace)
        .or(() -> search.get().map("it holds %s, which is Orphan"::formatted));
  }

  /** The reason that the Namespace's own annotations give, which needs no search. */
  public static Optional<String> annotatedReason(Metadata namespace) {
    if (namespace.annotations().has(HOLDS_RELEASED)) {
      return Optional.of(
          "it holds %s, which was released".formatted(namespace.annotation(HOLDS_RELEASED)));
    }
    return namespace.annotations().has(OUTLIVES)
        ? Optional.of("it has the annotation " + OUTLIVES)
        : Optional.empty();
  }

  public static boolean keepsItsNamespace(JsonNode object) {
    Metadata metadata = Metadata.of(object);
    return ApplySet.isKept(metadata)
        && (metadata.controllerUid().isEmpty() || !WORKLOAD_HISTORY.contains(ApiKind.of(object)));
  }
}
