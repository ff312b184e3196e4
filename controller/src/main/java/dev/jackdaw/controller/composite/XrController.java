package dev.jackdaw.controller.composite;

import dev.jackdaw.controller.config.FunctionSettings;
import dev.jackdaw.controller.config.Settings;
import dev.jackdaw.controller.memory.BudgetedReconciler;
import dev.jackdaw.controller.memory.MemoryBudget;
import dev.jackdaw.controller.memory.MemoryUse;
import dev.jackdaw.controller.queue.QueueMetrics;
import dev.jackdaw.controller.queue.ReconcileOutcome;
import dev.jackdaw.controller.queue.ReconcileResult;
import dev.jackdaw.controller.queue.Reconciler;
import dev.jackdaw.controller.queue.WorkQueue;
import dev.jackdaw.controller.telemetry.Events;
import dev.jackdaw.controller.watch.SharedInformers;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.crossplane.model.Composition;
import dev.jackdaw.crossplane.model.CrossplaneKinds;
import dev.jackdaw.crossplane.pipeline.PipelineEnvironment;
import dev.jackdaw.crossplane.pipeline.PipelineEvent;
import dev.jackdaw.functionclient.Functions;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.lease.ShardAssignment;
import dev.jackdaw.kube.rest.ApiServer;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Watches XRDs, Compositions and XRs, and reconciles each when it is due. */
public final class XrController implements Reconciler<ObjectRef> {
  static final String SOURCE = "jackdaw/composite";

  /** Reconciles that wait for a function do not count. Each function has a limit of its own. */
  private static final int WORKERS = 64;

  private final Parts parts;
  private final BooleanSupplier isAlone;
  private final WorkQueue<ObjectRef> queue;
  private final BudgetedReconciler<ObjectRef> budgeted;
  private final Functions functions;
  private final OrphanDeletions cascades = new OrphanDeletions();
  private final CompositionCache compositionCache;
  private final ServedXrs served;
  private final Map<ObjectRef, XrMemory> memories = new ConcurrentHashMap<>();
  private final Thread starter;

  /** What it shares with the rest of the controller. */
  public record Parts(
      ApiServer api,
      Discovery discovery,
      SharedInformers watches,
      Supplier<Set<ResourceType>> instanceChildKinds,
      ShardAssignment share,
      Settings settings,
      FunctionSettings functions,
      Clock clock,
      MemoryBudget budget,
      QueueMetrics.Meter meter) {
    void sendEvent(ObjectRef ref, JsonNode object, PipelineEvent about) {
      var event = new Events.Event(about.isWarning(), about.reason(), about.message());
      new Events(api, clock).send(ref, Metadata.of(object), SOURCE, event);
    }
  }

  /** {@code isAlone} is asked before each reconcile, and again before it writes objects. */
  XrController(Parts parts, BooleanSupplier isAlone) {
    this.parts = parts;
    this.isAlone = isAlone;
    queue = new WorkQueue<>("composite", WORKERS, parts.settings().backoff(), this, parts.meter());
    budgeted = new BudgetedReconciler<>(parts.budget(), this::laneOf, queue::add);
    functions = parts.functions().open();
    served = new ServedXrs(parts.api(), parts.share(), cascades, queue::add);
    compositionCache = new CompositionCache(parts.api(), cascades, this::changed);
    starter = Thread.startVirtualThread(() -> compositionCache.whenListed(queue::start));
  }

  void stop(Instant deadline) {
    starter.interrupt();
    queue.stop(deadline);
    budgeted.close();
    compositionCache.close();
    served.close();
    functions.close();
    memories.values().forEach(memory -> memory.tracker.unsubscribeAll());
  }

  Map<String, List<Holds>> holds() {
    return served.holds();
  }

  @Override
  public ReconcileResult reconcile(ObjectRef ref) {
    return budgeted.run(ref, use -> reconcile(ref, use));
  }

  private ReconcileResult reconcile(ObjectRef ref, MemoryUse use) {
    if (!isAlone.getAsBoolean()) {
      return ReconcileResult.BACK_OFF;
    }
    if (served.deferIfOutdated(ref) || compositionCache.deferIfOutdated(() -> queue.add(ref))) {
      return ReconcileResult.ON_EVENT;
    }
    Optional<ServedXrs.Found> xr = served.find(ref);
    XrMemory memory = memoryOf(ref, xr.map(found -> Metadata.of(found.object()).uid()).orElse(""));
    var finder = new FunctionFinder(parts.functions(), memory.tracker);
    Optional<ReconcileResult> next;
    if (ref.type().equals(CrossplaneKinds.XRD)) {
      next =
          new XrdReconciler(parts, compositionCache.xrds(), served, cascades, memory)
              .run(ref.name());
    } else if (ref.type().equals(CrossplaneKinds.COMPOSITION)) {
      next = new CompositionReconciler(parts, compositionCache, served, finder, memory).run(ref);
    } else if (ref.equals(NamespaceDetacher.ALL)) {
      next =
          Optional.of(
              new NamespaceDetacher(parts, compositionCache.xrds(), memory.tracker, isAlone).run());
    } else {
      next = xr.map(found -> reconcileXr(ref, found, memory, finder, use));
    }
    ReconcileResult afterWatches = memory.tracker.endReconcile();
    if (next.isEmpty()) {
      memories.remove(ref);
      cascades.forget(ref);
      memory.tracker.unsubscribeAll();
    }
    return next.map(own -> own.orSooner(afterWatches)).orElse(ReconcileResult.ON_EVENT);
  }

  private ReconcileResult reconcileXr(
      ObjectRef ref, ServedXrs.Found found, XrMemory memory, FunctionFinder finder, MemoryUse use) {
    use.takeFor(found.object());
    PipelineEnvironment.Caller caller =
        (name, request) -> {
          String address = finder.addressOf(name);
          return queue.withoutWorker(ref, () -> functions.run(name, address, request));
        };
    try {
      var reconciler =
          new XrReconciler(
              parts, compositionCache, new BudgetedCaller(use, caller), found, memory, isAlone);
      return memory.tracker.during(use, reconciler::run);
    } finally {
      served.noteOwnWrites(ref, found);
    }
  }

  /** An XR can be deleted and created again between two reconciles. */
  private XrMemory memoryOf(ObjectRef ref, String uid) {
    XrMemory known = memories.get(ref);
    if (known != null && known.uid.equals(uid)) {
      return known;
    }
    if (known != null) {
      known.tracker.unsubscribeAll();
    }
    var fresh = new XrMemory(uid, parts.watches().newTracker(() -> queue.add(ref)));
    memories.put(ref, fresh);
    return fresh;
  }

  @Override
  public Object laneOf(ObjectRef ref) {
    return List.of(ref.type(), ref.namespace());
  }

  @Override
  public long progress() {
    return parts.api().requestsEnded();
  }

  /** The queue's own metrics say enough. */
  @Override
  public void ended(ObjectRef ref, ReconcileOutcome ending, double seconds) {}

  private void changed(ResourceType type, ObjectNode object) {
    String name =
        type.equals(CrossplaneKinds.REVISION)
            ? Metadata.of(object).label(Composition.NAME_LABEL)
            : Metadata.of(object).name();
    queue.add(
        new ObjectRef(
            type.equals(CrossplaneKinds.XRD) ? type : CrossplaneKinds.COMPOSITION, "", name));
    if (type.equals(CrossplaneKinds.XRD)) {
      queue.add(NamespaceDetacher.ALL);
    }
  }
}
