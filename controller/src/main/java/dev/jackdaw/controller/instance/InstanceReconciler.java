package dev.jackdaw.controller.instance;

import dev.jackdaw.controller.apply.ApplyCache;
import dev.jackdaw.controller.apply.ChildPacing;
import dev.jackdaw.controller.apply.ChildRemover;
import dev.jackdaw.controller.apply.ReferenceSnapshot;
import dev.jackdaw.controller.apply.ResourceManager;
import dev.jackdaw.controller.config.Settings;
import dev.jackdaw.controller.queue.ReconcileResult;
import dev.jackdaw.controller.queue.RequeuePolicy;
import dev.jackdaw.controller.queue.StatusPacing;
import dev.jackdaw.controller.queue.WriteThrottle;
import dev.jackdaw.controller.watch.WatchTracker;
import dev.jackdaw.core.child.Inventory;
import dev.jackdaw.core.child.PastRuns;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.Nesting;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.plan.Planner;
import dev.jackdaw.core.prune.GuardedInputs;
import dev.jackdaw.core.revision.ActiveRevision;
import dev.jackdaw.core.revision.RevisionSelection;
import dev.jackdaw.core.status.InstanceWarning;
import dev.jackdaw.core.status.Pruned;
import dev.jackdaw.core.status.ReconcileReport;
import dev.jackdaw.kube.rest.ApiException;
import java.util.Optional;
import java.util.function.Function;

/** One reconcile of one instance. When nothing has changed it makes no request. */
final class InstanceReconciler {
  private final InstanceClient instance;
  private final ResourceManager resources;
  private final ChildRemover remover;
  private final StatusWriter status;
  private final Memory memory;
  private final Limits limits;
  private final Context context;
  private final RequeuePolicy requeue;
  private final ReferenceSnapshot reads;
  private final StepExecutor executor;

  /** What the controller supplies. */
  record Context(
      Settings settings,
      InstanceMetrics metrics,
      StatusRecorder recorder,
      ServedKinds kinds,
      Function<ActiveRevision, GuardedInputs> inputs) {}

  /** What is carried from one of an instance's reconciles to the next. */
  record Memory(
      WatchTracker tracker,
      LateCreateTracker lateCreates,
      ApplyCache applyCache,
      StatusMemory status,
      RecordMemory records,
      WriteThrottle throttle,
      ChildPacing pacing) {}

  /** {@code limits} include the memory budget of this reconcile. */
  InstanceReconciler(
      InstanceClient instance,
      ResourceManager resources,
      Memory memory,
      Limits limits,
      Context context) {
    this.instance = instance;
    this.resources = resources;
    this.memory = memory;
    this.limits = limits;
    this.context = context;
    this.remover = new ChildRemover(resources, context.kinds()::namespacedChildKinds);
    var pacing = new StatusPacing(memory.throttle());
    this.status = new StatusWriter(instance, memory.status(), pacing, context.recorder(), limits);
    this.requeue = new RequeuePolicy(context.settings().requeueInterval());
    this.reads = new ReferenceSnapshot(resources, requeue, /* skipsOversized= */ false);
    this.executor =
        new StepExecutor(
            instance, resources, reads, requeue, context.settings().applyConcurrency());
  }

  /**
   * A failure that cannot be written to the status is reported in an Event, and also on the
   * definition if it is a missing permission.
   */
  ReconcileResult run() {
    try {
      ReconcileResult next = act();
      context.kinds().noteUnreported(instance.ref(), Optional.empty());
      return next.or(requeue.next());
    } catch (ApiException e) {
      if (WatchTracker.isSlowList(e)) {
        var waiting = Optional.of(InstanceWarning.waiting(e.getMessage()));
        context.recorder().warnings().note(instance.ref(), instance.metadata(), waiting);
      }
      if (e.isOutage() || e.isConflict() || e.isNotFound()) {
        throw e;
      }
      var warning = Optional.of(InstanceWarning.failure(e.getMessage()));
      context.recorder().warnings().note(instance.ref(), instance.metadata(), warning);
      if (!e.isForbidden()) {
        throw e;
      }
      context.kinds().noteUnreported(instance.ref(), Optional.of(requeue.explain(e)));
      return requeue.next();
    } finally {
      memory.records().remember(instance);
    }
  }

  private ReconcileResult act() {
    memory.records().settleNarrowing(instance);
    memory.records().restore(instance);
    if (isRefused()) {
      return status.writeRefused();
    }
    if (instance.kind().abandoning()) {
      return status.writeAbandoned();
    }
    try {
      instance.markFirstRevision();
    } catch (ApiException e) {
      return reportUnrecorded(e);
    }
    if (!instance.metadata().isTerminating() && !instance.isClaimed()) {
      Optional<String> obstacle = claim();
      if (obstacle.isPresent()) {
        return status.write(ReconcileReport.unmanaged(obstacle.get()));
      }
    }
    if (instance.metadata().isTerminating()) {
      return new InstanceFinalizer(instance, resources, remover, status, requeue, limits)
          .run(memory.lateCreates(), memory.records());
    }
    instance.labelBucket();
    if (instance.isSuspended()) {
      return status.write(ReconcileReport.suspended());
    }
    if (!instance.isSelectionUnchanged()) {
      return ReconcileResult.NOW;
    }
    return switch (instance.selection()) {
      case RevisionSelection.On(var revision, var isRecorded, _, _) ->
          revision.map(own -> runOn(own, isRecorded)).orElseGet(this::reportNoRevision);
      case RevisionSelection.Unknown() -> ReconcileResult.ON_EVENT;
      case RevisionSelection.Refused(var why) -> status.write(ReconcileReport.withoutRevision(why));
    };
  }

  /**
   * An instance with children needs its finalizer, or they would outlast it. Abandoning adds none,
   * so it does not depend on a search.
   */
  private boolean isRefused() {
    return instance.kind().draining()
        && PastRuns.looksNew(instance.object())
        && (instance.kind().abandoning()
            || !new RecordRecovery(instance, resources, requeue).findsChildren());
  }

  private ReconcileResult runOn(ActiveRevision revision, boolean isRecorded) {
    try {
      instance.markRunning(revision, isRecorded);
    } catch (ApiException e) {
      return reportUnrecorded(e);
    }
    Optional<ReconcileResult> next = converge(revision);
    if (next.isPresent()) {
      instance.markReported();
    }
    // Our own writes raise no event, even if a webhook has added to them.
    return next.filter(_ -> !instance.wasMutatedAfterStatus()).orElse(ReconcileResult.NOW);
  }

  private ReconcileResult reportUnrecorded(ApiException e) {
    return status.write(ReconcileReport.unmanaged("cannot record the revision: " + explain(e)));
  }

  private ReconcileResult reportNoRevision() {
    context.metrics().hadNoRevision(instance.ref().type());
    return status.write(ReconcileReport.unresolved(instance.kind().definitionName()));
  }

  private Optional<String> claim() {
    boolean bringsInventory = !instance.hasFinalizer() && instance.hasInventory();
    Optional<String> flaw = bringsInventory ? instance.inventoryFlaw() : Optional.empty();
    if (flaw.isPresent()) {
      return Optional.of(
          "the finalizer is not added, because the ApplySet inventory is invalid: " + flaw.get());
    }
    try {
      if (instance.hasInventory()) {
        // An apply also shares the fields that it leaves as they are. The tool that restored them
        // then cannot remove half of the record.
        instance.widenInventory(expectedInventory());
      }
      // An instance that has run and lost its inventory gets a new one only after a search.
      boolean isNew = PastRuns.looksNew(instance.object());
      instance.claim(isNew ? Optional.of(expectedInventory()) : Optional.empty());
      context.recorder().announceHashedLabels(instance.ref(), instance.metadata());
      return Optional.empty();
    } catch (ApiException e) {
      return Optional.of("cannot add the finalizer and labels: " + explain(e));
    }
  }

  private Inventory expectedInventory() {
    Optional<ActiveRevision> revision = instance.revision();
    if (revision.isEmpty()
        || instance.isSuspended()
        || !(instance.selection() instanceof RevisionSelection.On)) {
      return Inventory.EMPTY;
    }
    ActiveRevision own = revision.get();
    instance.offerBasis(own.basisOf(instance.object(), context.inputs().apply(own)));
    return executor.expectedInventory(
        Planner.start(own.graph(), own.withDefaults(instance.object()), limits));
  }

  /** Empty if the reconcile has been overtaken, so that its status would be out of date. */
  private Optional<ReconcileResult> converge(ActiveRevision revision) {
    Optional<String> unreadable = Nesting.faultIn(instance.object());
    if (unreadable.isPresent()) {
      return Optional.of(status.write(ReconcileReport.failed("the instance " + unreadable.get())));
    }
    var childFinder = new ChildFinder(instance, resources);
    InstanceGuard guard;
    try {
      resources.identity().confirm();
      var recovery = new RecordRecovery(instance, resources, requeue);
      if (!instance.hasInventory()) {
        recovery.replace(revision.graph());
      }
      GuardedInputs inputs = context.inputs().apply(revision);
      recovery.suspectRestore(revision.graph(), inputs);
      guard =
          new InstanceGuard(
              instance,
              revision,
              inputs,
              childFinder,
              reads,
              context.settings().pruneGuard(),
              limits);
    } catch (ApiException e) {
      return Optional.of(status.write(ReconcileReport.failed(requeue.explainUnlessConflict(e))));
    }
    Metadata planned = instance.metadata();
    Plan plan;
    try {
      memory.lateCreates().record(instance, childFinder, requeue);
      plan = executor.run(guard, revision);
    } catch (ApiException e) {
      String why = "cannot record the ApplySet inventory: " + explain(e);
      return Optional.of(status.write(ReconcileReport.unmanaged(why)));
    }
    context.metrics().planned(plan);
    // Recording a create-only child reads the instance again if it has changed meanwhile.
    if (instance.metadata().generation() != planned.generation()
        || guard.ofChildren().foundSeed()) {
      return Optional.empty();
    }
    var pruner = new Pruner(instance, remover, guard, memory.records(), requeue);
    Pruned pruned = pruner.run(plan, revision);
    context.recorder().announceHolds(instance.ref(), planned, instance.metadata());
    // Our own writes raise no event, but they change metadata that a template may read.
    boolean isQuiet =
        instance.metadata().resourceVersion().equals(planned.resourceVersion())
            && !pruner.hasUnblockedOthers();
    ReconcileResult next = status.write(ReconcileReport.of(plan, pruned));
    instance.markChildFailure(!plan.failures().isEmpty(), context.recorder().clock().instant());
    return Optional.of(next.or(isQuiet ? ReconcileResult.ON_EVENT : ReconcileResult.NOW));
  }

  /** For a failed write to the instance. If that has gone, there is no status to report in. */
  private String explain(ApiException e) {
    if (e.isNotFound()) {
      throw e;
    }
    return requeue.explainUnlessConflict(e);
  }
}
