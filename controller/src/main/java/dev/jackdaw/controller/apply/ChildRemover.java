package dev.jackdaw.controller.apply;

import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.prune.PrunePlan.Removal;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/**
 * Releases and deletes the children of an instance or a Graph.
 *
 * @param childKinds the kinds that any definition makes, among which an Orphan may be
 */
public record ChildRemover(ResourceManager resources, Supplier<Set<ResourceType>> childKinds) {
  /** Returns the children that are still terminating. */
  public List<ManagedChild> remove(
      List<Removal> toRelease, List<Removal> toDelete, ToLongFunction<ManagedChild> waveOf) {
    List<ManagedChild> leaving = toDelete.stream().map(Removal::child).toList();
    toRelease.forEach(removal -> resources.release(removal.child(), leaving, removal.cause()));
    Map<ObjectRef, String> causes = new HashMap<>();
    toDelete.forEach(removal -> causes.put(removal.child().ref(), removal.cause()));
    return OrderedDeleter.delete(
        leaving,
        waveOf,
        child ->
            KeptNamespaces.deleteUnlessKept(
                child, causes.getOrDefault(child.ref(), ""), leaving, resources, childKinds));
  }
}
