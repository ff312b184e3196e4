package dev.jackdaw.controller.graph;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Ticker;
import dev.jackdaw.controller.access.Identities;
import dev.jackdaw.controller.apply.RepairResponseCache;
import dev.jackdaw.controller.config.GraphSettings;
import dev.jackdaw.controller.config.Settings;
import dev.jackdaw.controller.definition.ClusterCatalog;
import dev.jackdaw.controller.memory.BudgetedReconciler;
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
import dev.jackdaw.controller.watch.CachingClient;
import dev.jackdaw.controller.watch.OrphaningRequests;
import dev.jackdaw.controller.watch.SharedInformers;
import dev.jackdaw.controller.watch.WatchQuota;
import dev.jackdaw.core.child.GraphOwnership;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.Readiness;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.KroNames;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.status.GraphReport;
import dev.jackdaw.kube.cache.Informer;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.lease.ShardAssignment;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** Reconciles each Graph of this replica's shards whenever it may need it. */
public final class GraphController implements Reconciler<ObjectRef> {
  private static final Logger LOG = LoggerFactory.getLogger(GraphController.class);

  /** Enough for one Graph that patches as many objects as it may, with a reference in each node. */
  private static final int WATCHES_PER_NAMESPACE = 6_000;

  private final Parts parts;
  private final WatchQuota watchQuota = new WatchQuota(WATCHES_PER_NAMESPACE);
  private final SharedInformers watches;
  private final WorkQueue<ObjectRef> queue;
  private final BudgetedReconciler<ObjectRef> budgeted;
  private final GraphReconciler.Context context;
  private final CachingClient graphs;
  private final Map<ObjectRef, GraphMemory> memories = new ConcurrentHashMap<>();

  /**
   * What Graphs share with the rest of the controller.
   *
   * @param childKinds the kinds that any definition makes, among which an Orphan is likely
   */
  public record Parts(
      ApiServer api,
      Discovery discovery,
      ClusterCatalog catalog,
      RepairResponseCache repairResponses,
      Supplier<Set<ResourceType>> childKinds,
      Settings settings,
      GraphSettings graphs,
      Clock clock) {}

  public GraphController(
      Parts parts,
      SharedInformers ofInstances,
      ShardAssignment share,
      MemoryBudget budget,
      Meters meters,
      QueueMetrics queues) {
    this.parts = parts;
    Settings settings = parts.settings();
    watches =
        new SharedInformers(
            ofInstances,
            meters.counter(
                "graphengine_route_total", "Changes seen to the objects that Graphs use.", "gvr"),
            meters.counter(
                "graphengine_route_match_total",
                "Changes to those objects that woke a Graph.",
                "gvr"));
    meters.sampled(
        "graphengine_watch_owner_count",
        "Graphs that are followed.",
        gauge -> gauge.call(memories.size()));
    meters.sampled(
        "graphengine_watch_request_count",
        "Subscriptions of Graphs to watches.",
        this::sampleSubscriptions,
        "gvr",
        "kind");
    queue =
        new WorkQueue<>(
            "graph", parts.graphs().workers(), settings.backoff(), this, queues.meter("graph"));
    budgeted = new BudgetedReconciler<>(budget, this::laneOf, queue::add);
    var orphaning = new OrphaningRequests(KroNames.GRAPH_FINALIZER);
    context =
        new GraphReconciler.Context(
            parts,
            new GraphCompilations(parts.catalog(), settings.language()),
            new Identities(parts.api()),
            new GraphRecorder(
                new Events(parts.api(), parts.clock()), settings.waitWarningDelay().isPresent()),
            orphaning);
    Informer.Options options =
        Informer.Options.PLAIN.keeping(
            graph -> {
              boolean isOurs =
                  share.covers(GraphOwnership.idOf(ObjectRef.of(KroKinds.GRAPH, graph)));
              if (isOurs) {
                orphaning.notice(graph);
              }
              return isOurs;
            });
    graphs = CachingClient.watching(parts.api(), KroKinds.GRAPH, options, new Listener());
  }

  /** Waits for nothing, so that a cluster without the CRD still has its definitions served. */
  public void start() {
    queue.start();
  }

  public void stop(Instant deadline) {
    queue.stop(deadline);
    budgeted.close();
    graphs.cache().close();
    watches.close();
  }

  public CachingClient graphs() {
    return graphs;
  }

  /** Counts the Graphs of this replica's shards whose stored status says that they have failed. */
  public long countFailing() {
    return graphs.cache().all().stream()
        .map(GraphReport::readinessOf)
        .filter(Readiness.Failed.class::isInstance)
        .count();
  }

  public void crdChanged(GroupKind kind) {
    memories.forEach(
        (ref, memory) -> {
          if (memory.usesKind(kind)) {
            queue.add(ref);
          }
        });
  }

  @Override
  public ReconcileResult reconcile(ObjectRef ref) {
    return graphs.cache().deferIfOutdated(() -> queue.add(ref))
        ? ReconcileResult.ON_EVENT
        : budgeted.run(ref, use -> reconcile(ref, use));
  }

  private ReconcileResult reconcile(ObjectRef ref, MemoryUse use) {
    Optional<ObjectNode> stored =
        graphs
            .cache()
            .get(ref.namespace(), ref.name())
            // Another finalizer may keep a Graph that we have finished with.
            .filter(
                graph -> GraphClient.hasFinalizer(graph) || !Metadata.of(graph).isTerminating());
    String uid = stored.map(graph -> Metadata.of(graph).uid()).orElse("");
    GraphMemory earlier = memories.get(ref);
    if (earlier != null && !earlier.uid.equals(uid)) {
      forget(ref);
    }
    if (stored.isEmpty()) {
      return ReconcileResult.ON_EVENT;
    }
    use.takeFor(stored.get());
    GraphMemory memory = memories.computeIfAbsent(ref, _ -> newMemory(ref, uid));
    var graph = new GraphClient(graphs, memory, stored.get());
    ReconcileResult next =
        memory.tracker.during(use, new GraphReconciler(graph, memory, use, context)::run);
    if (graph.isFinalizerRemoved()) {
      forget(ref);
      return ReconcileResult.ON_EVENT;
    }
    return next.orSooner(memory.tracker.endReconcile());
  }

  private GraphMemory newMemory(ObjectRef ref, String uid) {
    Runnable wake = () -> queue.add(ref);
    var throttle =
        new WriteThrottle(
            Ticker.systemTicker(),
            delay -> CompletableFuture.delayedExecutor(delay.toNanos(), NANOSECONDS).execute(wake));
    return new GraphMemory(
        uid,
        watches.newTracker(wake, watchQuota.of(ref.namespace())),
        throttle,
        parts.repairResponses());
  }

  private void forget(ObjectRef ref) {
    GraphMemory memory = memories.remove(ref);
    if (memory != null) {
      memory.tracker.unsubscribeAll();
    }
  }

  @Override
  public long progress() {
    return parts.api().requestsEnded();
  }

  /** Namespaces take turns, so that one tenant's Graphs cannot starve another's. */
  @Override
  public Object laneOf(ObjectRef ref) {
    return List.of(ref.type(), ref.namespace());
  }

  @Override
  public void ended(ObjectRef ref, ReconcileOutcome outcome, double seconds) {
    // The queue's own metrics count reconciles and their time.
  }

  private void sampleSubscriptions(GaugeWithCallback.Callback gauge) {
    var counts = new HashMap<List<String>, Integer>();
    watches
        .subscribers()
        .forEach(
            (key, count) ->
                counts.merge(
                    List.of(
                        Meters.gvr(key.listOptions().type()),
                        key.listOptions().fieldSelector().isEmpty() ? "collection" : "scalar"),
                    count,
                    Integer::sum));
    counts.forEach((labels, count) -> gauge.call(count, labels.toArray(String[]::new)));
  }

  private final class Listener implements Informer.Listener {
    @Override
    public void changed(@Nullable ObjectNode before, @Nullable ObjectNode after) {
      if (after != null) {
        queue.add(ObjectRef.of(KroKinds.GRAPH, after));
      } else if (before != null) {
        context.orphaning().forget(Metadata.of(before));
        queue.add(ObjectRef.of(KroKinds.GRAPH, before));
      }
    }

    @Override
    public void healthChanged(Optional<ApiException> fault) {
      if (fault.filter(ApiException::isNotFound).isPresent()) {
        LOG.error(
            "No Graph is reconciled until the CRD {} is installed: run `jackdaw crds | kubectl apply --server-side -f -`",
            KroKinds.GRAPH.resource());
      }
    }
  }
}
