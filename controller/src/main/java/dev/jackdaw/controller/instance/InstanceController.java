package dev.jackdaw.controller.instance;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Ticker;
import com.google.common.collect.MapMaker;
import dev.jackdaw.controller.access.Identities;
import dev.jackdaw.controller.access.Identity;
import dev.jackdaw.controller.apply.ApplyCache;
import dev.jackdaw.controller.apply.ChildPacing;
import dev.jackdaw.controller.apply.KeptNamespaces;
import dev.jackdaw.controller.apply.RepairResponseCache;
import dev.jackdaw.controller.apply.ResourceManager;
import dev.jackdaw.controller.config.Settings;
import dev.jackdaw.controller.instance.InstanceReconciler.Memory;
import dev.jackdaw.controller.memory.BudgetedReconciler;
import dev.jackdaw.controller.memory.HeapLimits;
import dev.jackdaw.controller.memory.MemoryBudget;
import dev.jackdaw.controller.memory.MemoryUse;
import dev.jackdaw.controller.queue.QueueMetrics;
import dev.jackdaw.controller.queue.ReconcileOutcome;
import dev.jackdaw.controller.queue.ReconcileResult;
import dev.jackdaw.controller.queue.Reconciler;
import dev.jackdaw.controller.queue.WorkQueue;
import dev.jackdaw.controller.queue.WriteThrottle;
import dev.jackdaw.controller.telemetry.Events;
import dev.jackdaw.controller.telemetry.Meters;
import dev.jackdaw.controller.watch.EchoFilter;
import dev.jackdaw.controller.watch.SharedInformers;
import dev.jackdaw.controller.watch.WatchTracker;
import dev.jackdaw.core.child.ApplySet;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.prune.GuardedInputs;
import dev.jackdaw.core.revision.ActiveRevision;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.lease.ShardAssignment;
import dev.jackdaw.kube.rest.ApiServer;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** Reconciles each instance of a served kind whenever it may need it. */
public final class InstanceController implements Reconciler<ObjectRef> {
  private final ApiServer api;
  private final Discovery discovery;
  private final Identities identities;
  private final Clock clock;
  private final Instant leadingSince;
  private final Settings settings;
  private final boolean isSharded;
  private final InstanceMetrics metrics;
  private final StatusRecorder recorder;
  private final SharedInformers watches;
  private final WorkQueue<ObjectRef> queue;
  private final ServedKinds kinds;
  private final BudgetedReconciler<ObjectRef> budgeted;
  private final Map<Graph, GuardedInputs> inputs = new MapMaker().weakKeys().makeMap();
  private final RepairResponseCache repairResponses =
      new RepairResponseCache(HeapLimits.ofThisProcess().cachedResponses());
  private final Map<ObjectRef, Memory> memories = new ConcurrentHashMap<>();
  private final Set<ObjectRef.Identity> reconciling = ConcurrentHashMap.newKeySet();

  public InstanceController(
      ApiServer api,
      Discovery discovery,
      Clock clock,
      Settings settings,
      ShardAssignment share,
      MemoryBudget budget,
      Meters meters,
      QueueMetrics queues) {
    this.api = api;
    this.discovery = discovery;
    identities = new Identities(api);
    this.clock = clock;
    leadingSince = clock.instant();
    this.settings = settings;
    isSharded = share.isSharded();
    metrics = new InstanceMetrics(meters);
    var events = new Events(api, clock);
    var warnings = new WarningRecorder(events, clock, settings.waitWarningDelay());
    recorder = new StatusRecorder(events, warnings, clock, metrics, settings.conditionEvents());
    watches = new SharedInformers(api, share, settings.watchSyncTimeout(), meters);
    queue =
        new WorkQueue<>(
            "instance",
            settings.instanceWorkers(),
            settings.backoff(),
            this,
            queues.meter("dynamic-controller-queue"));
    budgeted = new BudgetedReconciler<>(budget, this::laneOf, queue::add);
    kinds = new ServedKinds(api, share, watches.repairer(), metrics, queue::add, this::echoesOf);

    var gauges = new InstanceGauges(kinds, watches::kinds, memories::keySet, queue::depth);
    gauges.register(meters);
    if (settings.conditionMetrics()) {
      gauges.registerConditions(meters, clock);
    }
    warnings.start();
    queue.start();
  }

  public ServedKinds kinds() {
    return kinds;
  }

  public RepairResponseCache repairResponses() {
    return repairResponses;
  }

  public SharedInformers watches() {
    return watches;
  }

  public void stop(Instant deadline) {
    recorder.warnings().close();
    queue.stop(deadline);
    kinds.close();
    watches.close();
  }

  @Override
  public ReconcileResult reconcile(ObjectRef ref) {
    // The queue takes an instance for another once its kind has changed version.
    if (!reconciling.add(ref.identity())) {
      return ReconcileResult.after(Duration.ofMillis(100));
    }
    try {
      return budgeted.run(ref, use -> reconcile(ref, use));
    } finally {
      reconciling.remove(ref.identity());
    }
  }

  private ReconcileResult reconcile(ObjectRef ref, MemoryUse use) {
    Optional<ServedKinds.Serving> serving = kinds.get(ref.type());
    if (serving.isPresent()
        && serving.get().watch().instances.cache().deferIfOutdated(() -> queue.add(ref))) {
      return ReconcileResult.ON_EVENT;
    }
    Optional<InstanceClient> instance = serving.flatMap(served -> find(ref, served));
    ReconcileResult next =
        instance.map(found -> reconcile(found, use)).orElse(ReconcileResult.ON_EVENT);
    if (instance.map(InstanceClient::isFinalizerRemoved).orElse(true)) {
      forget(ref);
    }
    kinds.reconcileEnded(ref.type());
    return next;
  }

  /** Reconciles in a burst advance together, so several seconds can go by with none finishing. */
  @Override
  public long progress() {
    return api.requestsEnded();
  }

  @Override
  public long requestsDelayed() {
    return api.requestsDelayed();
  }

  @Override
  public Object laneOf(ObjectRef ref) {
    return List.of(ref.type(), ref.namespace());
  }

  @Override
  public void ended(ObjectRef ref, ReconcileOutcome ending, double seconds) {
    metrics.reconcileEnded(ref.type(), ending, seconds);
  }

  private Optional<InstanceClient> find(ObjectRef ref, ServedKinds.Serving served) {
    Optional<ObjectNode> stored = served.watch().instances.cache().get(ref.namespace(), ref.name());
    return stored
        .map(object -> new InstanceClient(served, kinds.orphaning(), isSharded, object))
        // Another finalizer may keep an instance that we have finished with.
        .filter(instance -> instance.hasFinalizer() || !instance.metadata().isTerminating());
  }

  private ReconcileResult reconcile(InstanceClient instance, MemoryUse use) {
    use.takeFor(instance.object());
    Memory memory = memories.computeIfAbsent(instance.ref(), this::newMemory);
    memory.lateCreates().beginReconcile(instance.inventory(), memory.applyCache().takeUnanswered());

    var ownership =
        new ApplySet(
            instance
                .revision()
                .map(own -> own.graph().instanceType())
                .orElse(instance.ref().type()),
            instance.object(),
            instance.version(),
            instance.nodes(),
            instance.kind().orphaning(),
            instance.revision().map(ActiveRevision::nestedKinds).orElse(Set.of()),
            settings.adoption(),
            instance.revision().map(own -> inputsOf(own).seeded()).orElse(Set.of()),
            isSharded,
            namesake ->
                api.get(
                    new ObjectRef(instance.ref().type(), namesake.namespace(), namesake.name())));
    Identity identity = identities.of(instance.ref(), instance.kind().account());
    memory.throttle().beginReconcile(UserRequest.of(instance));
    var reporter =
        new ChildPacing.Reporter(
            ownership.fieldManager(),
            child -> identity.api().get(child),
            message -> recorder.announceConflict(instance.ref(), instance.metadata(), message));
    var resources =
        new ResourceManager(
            api,
            identity,
            discovery,
            memory.tracker(),
            memory.applyCache(),
            ownership,
            memory.pacing().forReconcile(reporter),
            released ->
                settings.crossplane().ifPresent(_ -> KeptNamespaces.keepFromItsXr(api, released)));
    var context =
        new InstanceReconciler.Context(settings, metrics, recorder, kinds, this::inputsOf);
    var reconciler =
        new InstanceReconciler(instance, resources, memory, settings.limits().within(use), context);
    WatchTracker tracker = memory.tracker();
    ReconcileResult next = tracker.echoes().during(() -> tracker.during(use, reconciler::run));
    return next.orSooner(tracker.endReconcile());
  }

  private Optional<EchoFilter> echoesOf(ObjectRef ref) {
    return Optional.ofNullable(memories.get(ref)).map(memory -> memory.tracker().echoes());
  }

  private Memory newMemory(ObjectRef ref) {
    Runnable wake = () -> queue.add(ref);
    Consumer<Duration> wakeAfter =
        delay -> CompletableFuture.delayedExecutor(delay.toNanos(), NANOSECONDS).execute(wake);
    var throttle = new WriteThrottle(Ticker.systemTicker(), wakeAfter);
    return new Memory(
        watches.newTracker(wake),
        new LateCreateTracker(clock, leadingSince, wakeAfter),
        new ApplyCache(),
        new StatusMemory(),
        new RecordMemory(),
        throttle,
        new ChildPacing(throttle, repairResponses));
  }

  private GuardedInputs inputsOf(ActiveRevision revision) {
    return inputs.computeIfAbsent(
        revision.graph(),
        graph -> GuardedInputs.of(graph, settings.pruneGuard(), revision.ownerKinds()));
  }

  private void forget(ObjectRef ref) {
    kinds.noteUnreported(ref, Optional.empty());
    recorder.warnings().forget(ref);
    Memory memory = memories.remove(ref);
    if (memory != null) {
      memory.tracker().unsubscribeAll();
    }
  }
}
