package dev.jackdaw.controller.instance;

import com.google.common.base.Suppliers;
import dev.jackdaw.controller.apply.ChildRemover;
import dev.jackdaw.controller.apply.ReferenceSnapshot;
import dev.jackdaw.controller.apply.ResourceManager;
import dev.jackdaw.controller.queue.ReconcileResult;
import dev.jackdaw.controller.queue.RequeuePolicy;
import dev.jackdaw.core.child.ApplySet;
import dev.jackdaw.core.child.Inventory;
import dev.jackdaw.core.graph.DeletionAnnotation;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.plan.PruneCandidates;
import dev.jackdaw.core.prune.PrunePlan.Removal;
import dev.jackdaw.core.prune.Replay;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.status.ReconcileReport;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ListOptions;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Deletes a terminating instance's children, and then removes its finalizer. It works from the
 * inventory and the children's ownership labels, so a broken definition or a vanished reference
 * cannot stop it.
 */
record InstanceFinalizer(
    InstanceClient instance,
    ResourceManager resources,
    ChildRemover remover,
    StatusWriter status,
    RequeuePolicy requeue,
    Limits limits) {

  ReconcileResult run(LateCreateTracker lateCreates, RecordMemory records) {
    if (!instance.hasFinalizer()) {
      return ReconcileResult.ON_EVENT;
    }
    try {
      boolean orphans = instance.recordOrphaning();
      Optional<String> obstacle = obstacle();
      if (obstacle.isPresent()) {
        return status.write(ReconcileReport.deletionBlocked(obstacle.get()));
      }
      lateCreates.record(instance, childFinder(), requeue);
      List<ManagedChild> lingering =
          remove(instance.hasInventory() ? listed(records) : searched(), orphans);
      if (!lingering.isEmpty()) {
        return status.write(ReconcileReport.deleting(lingering));
      }
      instance.removeFinalizer();
      return ReconcileResult.ON_EVENT;
    } catch (ApiException e) {
      return status.write(ReconcileReport.deletionBlocked(requeue.explainUnlessConflict(e)));
    }
  }

  private ChildFinder childFinder() {
    return new ChildFinder(instance, resources);
  }

  private Optional<String> obstacle() {
    if (instance.hasInventory()) {
      return instance.inventoryFlaw().map("invalid ApplySet inventory: "::concat);
    }
    return instance.revision().isPresent()
        ? Optional.empty()
        : Optional.of("there is no ApplySet inventory, and no usable revision to stand in for it");
  }

  /** Returns the children that are still terminating. */
  private List<ManagedChild> remove(List<ManagedChild> found, boolean orphans) {
    List<ManagedChild> all = withComputedPolicies(unblocked(found));
    PruneCandidates candidates =
        PruneCandidates.all(
            orphans ? all.stream().map(ManagedChild::asOrphan).toList() : all, instance.nodes());
    String cause =
        orphans ? "its instance is deleted with --cascade=orphan" : "its instance is deleted";
    return remover.remove(
        candidates.toRelease().stream().map(child -> new Removal(child, cause)).toList(),
        candidates.toDelete().stream().map(child -> new Removal(child, cause)).toList(),
        ManagedChild::wave);
  }

  /** The instance may have been deleted before its last edit was applied. */
  private List<ManagedChild> withComputedPolicies(List<ManagedChild> children) {
    boolean isComputed =
        !children.isEmpty()
            && instance.nodes().stream()
                .map(DeletionAnnotation::computedIn)
                .anyMatch(Optional::isPresent);
    return isComputed
        ? replay().map(now -> now.withComputedPolicies(children)).orElse(children)
        : children;
  }

  /** Confirms the account, and takes off the finalizer of any child that was never recorded. */
  private List<ManagedChild> unblocked(List<ManagedChild> found) {
    try {
      // With no children left the service account is not needed, so its namespace can be deleted.
      if (!found.isEmpty()) {
        resources.identity().confirmAfresh();
      }
      return found.stream().map(resources::withoutRecordFinalizer).toList();
    } catch (ApiException e) {
      if (e.isForbidden()) {
        found.forEach(resources::letTerminate);
      }
      throw e;
    }
  }

  private List<ManagedChild> listed(RecordMemory records) {
    List<GroupKind> kinds = instance.inventory().sortedKinds();
    List<ManagedChild> found = childFinder().all().toList();
    Supplier<Optional<Replay>> replay = Suppliers.memoize(this::replay);
    if (!records.hasSearchedByName(instance)) {
      recordUnlabelled(replay.get().map(Replay::rendered).orElse(List.of()), found);
      records.noteSearchedByName(instance);
    }
    // A label alone may be a copy, so it counts only on an object that the graph names.
    Stream<ManagedChild> reclaimed =
        kinds.stream()
            .flatMap(kind -> childFinder().reclaimable(kind).stream())
            .filter(child -> replay.get().filter(one -> one.renders(child.ref())).isPresent());
    return Stream.concat(found.stream(), reclaimed).toList();
  }

  /**
   * The reconcile that made a child may have ended before it could record that it has no labels.
   */
  private void recordUnlabelled(List<ObjectRef> rendered, List<ManagedChild> found) {
    Set<ObjectRef.Identity> known =
        found.stream().map(child -> child.ref().identity()).collect(Collectors.toSet());
    Inventory inventory = instance.inventory();
    Stream<ObjectRef.Identity> unlabelled =
        rendered.stream()
            .filter(ref -> !known.contains(ref.identity()))
            .filter(ref -> inventory.kinds().contains(ref.identity().kind()))
            .filter(ref -> inventory.reaches(ref, instance.ref()))
            .filter(resources.reader()::existsUnlabelled)
            .map(ObjectRef::identity);
    instance.recordUnlabelled(Stream.concat(instance.unlabelled().stream(), unlabelled));
  }

  private Optional<Replay> replay() {
    // Nothing may stop a deletion.
    var reads = new ReferenceSnapshot(resources, requeue, /* skipsOversized= */ true);
    return instance
        .revision()
        .map(own -> new Replay(own.graph(), own.withDefaults(instance.object()), limits, reads));
  }

  /** For an instance whose inventory was stripped. No watch is started, so it is polled. */
  private List<ManagedChild> searched() {
    requeue.poll();
    String selector = ApplySet.childrenSelector(instance.metadata().uid());
    return instance.nodes().stream()
        .filter(node -> node.form().isWritten())
        .flatMap(node -> servedTypeOf(node).stream())
        .distinct()
        .flatMap(
            type -> resources.reader().search(ListOptions.all(type).labelled(selector)).stream())
        .filter(childFinder()::isPlausible)
        .toList();
  }

  /** A kind that is not installed at the resource's version may have objects at another. */
  private Optional<ResourceType> servedTypeOf(Node node) {
    return node.awaitsKind()
        ? resources.reader().servedType(node.type().kind().groupKind())
        : Optional.of(node.type());
  }
}
