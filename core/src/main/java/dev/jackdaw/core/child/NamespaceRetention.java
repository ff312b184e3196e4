package dev.jackdaw.core.child;

import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import tools.jackson.databind.node.ObjectNode;

/** Decides whether deleting a Namespace would take along an object that must be kept. */
public final class NamespaceRetention {
  /** On a Namespace in which something was released, with that object's address. */
  public static final String HOLDS_RELEASED = "jackdaw.dev/holds-released";

  private NamespaceRetention() {}

  /**
   * Why the Namespace must be released and not deleted, if it must.
   *
   * @param childKinds the namespaced kinds that any definition makes
   * @param contents lists the objects of one kind in the Namespace
   */
  public static Optional<String> reasonToKeep(
      Metadata namespace,
      Supplier<Set<ResourceType>> childKinds,
      Function<ResourceType, List<ObjectNode>> contents) {
    if (namespace.isTerminating()) {
      return Optional.empty();
    }
    if (namespace.annotations().has(HOLDS_RELEASED)) {
      return Optional.of(
          "it holds %s, which was released".formatted(namespace.annotation(HOLDS_RELEASED)));
    }
    for (ResourceType type : childKinds.get()) {
      for (ObjectNode object : contents.apply(type)) {
        if (ApplySet.isKept(Metadata.of(object))) {
          return Optional.of("it holds %s, which is Orphan".formatted(ObjectRef.of(type, object)));
        }
      }
    }
    return Optional.empty();
  }
}
