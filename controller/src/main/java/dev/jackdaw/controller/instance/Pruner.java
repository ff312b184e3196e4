package dev.jackdaw.controller.instance;

import dev.jackdaw.controller.apply.ChildRemover;
import dev.jackdaw.controller.apply.Concurrently;
import dev.jackdaw.controller.apply.ResourceManager;
import dev.jackdaw.controller.queue.RequeuePolicy;
import dev.jackdaw.core.child.CreatedOnce;
import dev.jackdaw.core.child.Inventory;
import dev.jackdaw.core.graph.RecordAnnotations;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.core.prune.PruneBasis;
import dev.jackdaw.core.prune.PrunePlan;
import dev.jackdaw.core.revision.ActiveRevision;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.status.Pruned;
import dev.jackdaw.kube.rest.ApiException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Removes the children that the graph no longer wants, and records what had to stay. */
final class Pruner {
  private final InstanceClient instance;
  private final ResourceManager resources;
  private final ChildRemover remover;
  private final InstanceGuard guard;
  private final RecordMemory records;
  private final RequeuePolicy requeue;
  private boolean hasUnblockedOthers;
  private boolean hasLookedForHidden;

  Pruner(
      InstanceClient instance,
      ChildRemover remover,
      InstanceGuard guard,
      RecordMemory records,
      RequeuePolicy requeue) {
    this.records = records;
    this.instance = instance;
    this.resources = remover.resources();
    this.remover = remover;
    this.guard = guard;
    this.requeue = requeue;
  }

  Pruned run(Plan plan, ActiveRevision revision) {
    Pruned all = pruneAll(plan, revision);
    // Only a resource that was not observed needs its children, to stand in for it in the status.
    List<ManagedChild> readable =
        all.children().stream()
            .filter(child -> !plan.observed().containsKey(child.nodeId()))
            .filter(child -> resources.reader().isWhole(child) && isReadable(child))
            .toList();
    return new Pruned(readable, all.lingering(), all.failures());
  }

  /** Whether an object went that others may have waited for. Our own deletions raise no event. */
  boolean hasUnblockedOthers() {
    return hasUnblockedOthers;
  }

  private boolean isReadable(ManagedChild child) {
    try {
      return resources.identity().mayGet(child.ref());
    } catch (ApiException e) {
      if (!e.isForbidden()) {
        throw e;
      }
      return false;
    }
  }

  private Pruned pruneAll(Plan plan, ActiveRevision revision) {
    List<ManagedChild> children = new ArrayList<>();
    var failures = new ArrayList<String>();
    for (GroupKind kind : instance.inventory().sortedKinds()) {
      try {
        children.addAll(new ChildFinder(instance, resources).of(kind));
      } catch (ApiException e) {
        failures.add("cannot list the children: " + requeue.explain(e));
      }
    }
    try {
      children = recordCreatedOnce(children);
      // This comes before the pruning, which removes the only other sign that a Job has run.
      writeIfChanged(instance.createdOnce().withSuperseded(plan, children));
    } catch (ApiException e) {
      failures.add(explain(e));
    }
    // Without every child in view, we cannot tell what still depends on an orphan. And under a
    // fallback, a child may be a newer revision's.
    if (!failures.isEmpty() || revision.fallbackFor(instance.metadata()).isPresent()) {
      return new Pruned(children, List.of(), failures);
    }
    PrunePlan pruning;
    try {
      pruning = guard.prunePlan(plan, children);
      if (!hasLookedForHidden
          && resources.reader().mayMissChildren()
          && needsEveryChild(plan, children, pruning)) {
        new ChildFinder(instance, resources).followHidden();
        hasLookedForHidden = true;
        return pruneAll(plan, revision);
      }
    } catch (ApiException e) {
      return new Pruned(children, List.of(), List.of(explain(e)));
    }
    List<ManagedChild> lingering = List.of();
    try {
      forgetInterrupted(pruning);
      lingering =
          remover.remove(
              pruning.toRelease(), pruning.toDelete(), orphan -> PrunePlan.waveOf(orphan, plan));
    } catch (ApiException e) {
      failures.add(explain(e));
    }
    try {
      boolean isDone = failures.isEmpty() && lingering.isEmpty();
      record(plan, children, pruning, isDone);
      if (isDone) {
        forgetWhatHasGone(plan, children, pruning);
      }
    } catch (ApiException e) {
      failures.add(explain(e));
    }
    return new Pruned(children, lingering, failures);
  }

  /**
   * Whether an object or an entry of the inventory is about to go, which another child may need.
   */
  private boolean needsEveryChild(Plan plan, List<ManagedChild> children, PrunePlan pruning) {
    return pruning.removals().anyMatch(removal -> !removal.child().metadata().isTerminating())
        || (plan.isDecided()
            && !Inventory.covering(wantedOrExisting(plan, children), instance.ref())
                .covers(instance.inventory()));
  }

  private static Set<ObjectRef.Identity> wantedOrExisting(Plan plan, List<ManagedChild> children) {
    var all = new HashSet<>(plan.wanted());
    children.forEach(child -> all.add(child.ref().identity()));
    return all;
  }

  private String explain(ApiException e) {
    return "cannot prune: " + requeue.explainUnlessConflict(e);
  }

  /**
   * Records the create-only children that still have {@link CreatedOnce#FINALIZER}, takes it off,
   * and returns the children as they are afterwards. It goes by the objects and not by the plan,
   * which after a crash may no longer reach them.
   */
  private List<ManagedChild> recordCreatedOnce(List<ManagedChild> children) {
    List<ObjectRef> unrecorded =
        children.stream()
            .filter(child -> CreatedOnce.awaitsRecord(child.object()))
            .map(ManagedChild::ref)
            .toList();
    if (unrecorded.isEmpty()) {
      return children;
    }
    instance.writeCreatedOnce(instance.createdOnce().withCreated(unrecorded));
    return Concurrently.map(children, resources::withoutRecordFinalizer);
  }

  private void forgetInterrupted(PrunePlan pruning) {
    List<ManagedChild> withStatus =
        pruning.toDelete().stream()
            .map(PrunePlan.Removal::child)
            .filter(resources.reader()::isWhole)
            .toList();
    writeIfChanged(instance.createdOnce().withoutInterrupted(withStatus));
  }

  private void writeIfChanged(CreatedOnce record) {
    if (!record.equals(instance.createdOnce())) {
      instance.writeCreatedOnce(record);
    }
  }

  /** A request or an approval stays on record until its object has gone. */
  private void record(Plan plan, List<ManagedChild> children, PrunePlan pruning, boolean isDone) {
    PrunePlan left = isDone ? pruning.carriedOut() : pruning;
    Holds holds = guard.holds(plan, children, left.holds());
    instance.annotate(
        Map.of(
            RecordAnnotations.HOLD_ROUND,
            holds.nextRound(instance.metadata()),
            RecordAnnotations.HELD,
            holds.toAnnotation(),
            RecordAnnotations.PRUNE_BASIS,
            PruneBasis.next(instance.metadata(), guard.basis(), left.unsettled(), left.requested())
                .map(PruneBasis::toAnnotation)));
  }

  private void forgetWhatHasGone(Plan plan, List<ManagedChild> children, PrunePlan pruning) {
    Set<ObjectRef.Identity> remaining = wantedOrExisting(plan, children);
    List<ObjectRef.Identity> gone =
        pruning.removals().map(removal -> removal.child().ref().identity()).toList();
    gone.forEach(remaining::remove);
    hasUnblockedOthers = !gone.isEmpty() && !plan.wanted().containsAll(remaining);
    if (!plan.isDecided()) {
      return;
    }
    resources.rememberOnly(remaining);
    instance.recordUnlabelled(instance.unlabelled().stream().filter(remaining::contains));
    Inventory narrower = Inventory.covering(remaining, instance.ref());
    if (!narrower.covers(instance.inventory())) {
      records.narrow(instance, narrower);
    }
  }
}
