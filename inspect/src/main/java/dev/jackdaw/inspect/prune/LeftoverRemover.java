package dev.jackdaw.inspect.prune;

import com.google.common.base.Suppliers;
import dev.jackdaw.core.child.CreatedOnce;
import dev.jackdaw.core.child.Finalizer;
import dev.jackdaw.core.child.GraphLeftovers;
import dev.jackdaw.core.child.Leftover;
import dev.jackdaw.core.child.Leftovers;
import dev.jackdaw.core.child.Ownership;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.prune.GuardedInputs;
import dev.jackdaw.core.prune.PruneGuard;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.inspect.live.LiveDefinitions;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Deletes or releases leftovers, each only as it was read. Any change since is a conflict, unless
 * it is the change that was asked for: a write whose response was lost is sent again, and then
 * conflicts with its own result.
 */
public final class LeftoverRemover {
  private final ApiServer server;
  private final ResourceType instanceType;
  private final Supplier<Set<String>> seeded = Suppliers.memoize(this::seededResources);

  public LeftoverRemover(ApiServer server, ApiDefinition definition) {
    this.server = server;
    instanceType = definition.type();
  }

  private Set<String> seededResources() {
    return new LiveDefinitions(server, new Discovery(server))
        .revisions()
        .running(instanceType.kind().groupKind())
        .map(api -> GuardedInputs.of(api.graph(), PruneGuard.DEFAULTS, Set.of()).seeded())
        .orElse(Set.of());
  }

  public void delete(Leftover leftover) {
    ManagedChild child = leftover.child();
    try {
      server.deleteIfUnchanged(child.ref(), withoutRecordFinalizer(child), false);
    } catch (ApiException e) {
      if (!(e.isConflict() || e.isNotFound())
          || readAgain(child).map(Metadata::of).filter(Leftovers::isLingering).isPresent()) {
        throw e;
      }
    }
  }

  /** As its instance would release an {@code Orphan}, so that a successor may take it back. */
  public void release(Leftover leftover) {
    ManagedChild child = leftover.child();
    Metadata seen = withoutRecordFinalizer(child);
    ObjectRef instance = leftover.instance().orElse(new ObjectRef(instanceType, "", ""));
    Ownership ownership =
        instanceType.equals(KroKinds.GRAPH)
            ? GraphLeftovers.ofDeleted(instance).ownership()
            : Leftovers.applySetOf(instance, Set.of(), seeded.get());
    ObjectNode patch = ownership.disownPatch(child.asOrphan(), List.of());
    patch
        .withObjectProperty("metadata")
        .put("uid", seen.uid())
        .put("resourceVersion", seen.resourceVersion());
    try {
      server.mergePatch(child.ref(), patch);
    } catch (ApiException e) {
      if (!e.isConflict() || readAgain(child).filter(now -> isMarkedAs(patch, now)).isEmpty()) {
        throw e;
      }
    }
  }

  private static boolean isMarkedAs(ObjectNode patch, ObjectNode object) {
    for (String map : List.of("/metadata/labels", "/metadata/annotations")) {
      for (var entry : patch.at(map).properties()) {
        JsonNode actual = object.at(map).path(entry.getKey());
        if (entry.getValue().isNull()
            ? !actual.isMissingNode()
            : !entry.getValue().equals(actual)) {
          return false;
        }
      }
    }
    return true;
  }

  /** Removes the finalizer of a create-only child, since no instance is left to do that. */
  private Metadata withoutRecordFinalizer(ManagedChild child) {
    ObjectNode object = child.object();
    if (!CreatedOnce.awaitsRecord(object)) {
      return Metadata.of(object);
    }
    try {
      return Metadata.of(
          server.mergePatch(child.ref(), Finalizer.removing(object, CreatedOnce.FINALIZER)));
    } catch (ApiException e) {
      if (!e.isConflict()) {
        throw e;
      }
      return readAgain(child)
          .filter(now -> !CreatedOnce.awaitsRecord(now) && judged(now).equals(judged(object)))
          .map(Metadata::of)
          .orElseThrow(() -> e);
    }
  }

  /** The metadata, by which a leftover is judged, less what taking off a finalizer changes. */
  private static ObjectNode judged(ObjectNode object) {
    return object
        .deepCopy()
        .withObjectProperty("metadata")
        .remove(List.of("finalizers", "resourceVersion", "managedFields"));
  }

  /** Empty if the object has gone, even if another has its name. */
  private Optional<ObjectNode> readAgain(ManagedChild child) {
    String uid = Metadata.of(child.object()).uid();
    return server.get(child.ref()).filter(now -> Metadata.of(now).uid().equals(uid));
  }
}
