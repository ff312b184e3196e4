package dev.jackdaw.controller.instance;

import dev.jackdaw.controller.apply.Concurrently;
import dev.jackdaw.controller.apply.ReferenceSnapshot;
import dev.jackdaw.controller.apply.ResourceManager;
import dev.jackdaw.controller.queue.RequeuePolicy;
import dev.jackdaw.core.child.ChildGuard;
import dev.jackdaw.core.child.ChildSpec;
import dev.jackdaw.core.child.CreatedOnce;
import dev.jackdaw.core.child.Inventory;
import dev.jackdaw.core.child.WriteGuard;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.Cause;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.plan.Planner;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.plan.StepResult;
import dev.jackdaw.core.revision.ActiveRevision;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.rest.ApiException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Carries out a planner's steps against the cluster, round by round. */
final class StepExecutor {
  private final InstanceClient instance;
  private final ResourceManager resources;
  private final ReferenceSnapshot reads;
  private final RequeuePolicy requeue;
  private final int concurrency;
  private final Set<ObjectRef.Identity> completed = ConcurrentHashMap.newKeySet();
  private final Map<ObjectRef.Identity, Boolean> isLabelled = new ConcurrentHashMap<>();

  private final Map<ResourceType, Optional<ApiException>> watchFaults = new ConcurrentHashMap<>();

  /** The create-only objects of the round that is under way. */
  private final Queue<CreateOnlyChild> unjudged = new ConcurrentLinkedQueue<>();

  private record CreateOnlyChild(Node node, ObjectNode object) {}

  StepExecutor(
      InstanceClient instance,
      ResourceManager resources,
      ReferenceSnapshot reads,
      RequeuePolicy requeue,
      int concurrency) {
    this.concurrency = concurrency;
    this.reads = reads;
    this.instance = instance;
    this.resources = resources;
    this.requeue = requeue;
  }

  /**
   * Goes as deep into the graph as readiness allows.
   *
   * @throws ApiException if the inventory cannot be written, or the server does not answer
   */
  Plan run(InstanceGuard guard, ActiveRevision revision) {
    Planner planner = guard.startPlanner();
    CreatedOnce createdOnce = instance.createdOnce();
    Plan plan;
    CreatedOnce seen;
    try {
      recordInventory(planner);
      while (planner.hasSteps()) {
        planner.advance(
            Concurrently.map(
                concurrency,
                planner.steps(),
                step -> execute(step, guard.ofChildren(), revision, createdOnce)));
        unjudged.clear();
        recordInventory(planner);
      }
      plan = planner.plan();
      seen = createdOnce.with(plan, completed);
      if (!seen.states().isEmpty()) {
        seen = seen.without(guard.givenUp());
      }
    } catch (RuntimeException failure) {
      recordSoFar(planner, createdOnce, failure);
      throw failure;
    }
    instance.writeCreatedOnce(
        instance.isFinal(plan, revision) ? seen.keeping(plan.wanted()) : seen);
    instance.recordUnlabelled(
        Stream.concat(instance.unlabelled().stream(), isLabelled.keySet().stream())
            .filter(child -> !isLabelled.getOrDefault(child, false)));
    return plan;
  }

  /**
   * A Job that was seen ready may be gone by the next reconcile, so a failed reconcile records it
   * too.
   */
  private void recordSoFar(Planner planner, CreatedOnce before, RuntimeException failure) {
    try {
      try {
        unjudged.forEach(one -> planner.noteCreatedOnce(one.node(), one.object()));
      } finally {
        if (!planner.createdOnce().isEmpty()) {
          instance.writeCreatedOnce(before.with(planner.createdOnce()));
        }
      }
    } catch (RuntimeException also) {
      failure.addSuppressed(also);
    }
  }

  /** Includes the kinds of later rounds, so that one write of the inventory is usually enough. */
  Inventory expectedInventory(Planner planner) {
    Set<GroupKind> ahead =
        planner.kindsAhead().stream()
            .filter(type -> watchFault(type).isEmpty())
            .map(type -> type.kind().groupKind())
            .collect(Collectors.toSet());
    return neededInventory(planner).with(new Inventory(ahead, Set.of()));
  }

  // Inventory first. If we crash between the two, an entry without an object is harmless, but an
  // object without an entry would never be deleted.
  private void recordInventory(Planner planner) {
    if (!instance.records(neededInventory(planner))) {
      instance.widenInventory(expectedInventory(planner));
    }
  }

  private Inventory neededInventory(Planner planner) {
    List<ObjectRef.Identity> wanted =
        planner.steps().stream()
            .filter(Step.Apply.class::isInstance)
            .map(step -> ((Step.Apply) step).ref())
            .filter(ref -> watchFault(ref.type()).isEmpty())
            .map(ObjectRef::identity)
            .toList();
    return Inventory.covering(wanted, instance.ref());
  }

  /**
   * A kind that we may not watch is neither written nor recorded, since its entry would block the
   * instance's deletion for nothing. The answer holds for the whole reconcile, so that the two
   * agree.
   */
  private Optional<ApiException> watchFault(ResourceType type) {
    Optional<ApiException> known = watchFaults.get(type);
    if (known == null) {
      try {
        resources.reader().watch(type);
        known = Optional.empty();
      } catch (ApiException e) {
        known = Optional.of(e);
      }
      watchFaults.put(type, known);
    }
    return known;
  }

  private StepResult execute(
      Step step, ChildGuard guard, ActiveRevision revision, CreatedOnce createdOnce) {
    if (!(step instanceof Step.Apply apply)) {
      return reads.read(step);
    }
    try {
      StepResult result = apply(guard.withSeed(ChildSpec.of(apply)), guard, revision, createdOnce);
      if (result instanceof StepResult.Completed) {
        completed.add(apply.ref().identity());
      } else if (result instanceof StepResult.Observed(var stored)) {
        isLabelled.put(
            apply.ref().identity(),
            resources.reader().isLabelled(apply.ref().type(), stored.getFirst()));
        if (step.node().policies().isCreatedOnce()) {
          unjudged.add(new CreateOnlyChild(step.node(), stored.getFirst()));
        }
      }
      return result;
    } catch (ApiException e) {
      return new StepResult.Refused(new Cause.Rejected(requeue.explain(e)));
    }
  }

  private StepResult apply(
      ChildSpec spec, WriteGuard guard, ActiveRevision revision, CreatedOnce createdOnce) {
    Optional<ApiException> fault = watchFault(spec.ref().type());
    if (fault.isPresent()) {
      throw fault.get();
    }
    Optional<ActiveRevision.Fallback> fallback = revision.fallbackFor(instance.metadata());
    if (fallback.isPresent() && fallback.get().changedNodes().contains(spec.resourceId())) {
      return resources.observeFrozen(spec);
    }
    return spec.isCreateOnly() && createdOnce.has(spec)
        ? resources.applyCreatedOnce(spec, createdOnce)
        : resources.apply(spec, guard, createdOnce);
  }
}
