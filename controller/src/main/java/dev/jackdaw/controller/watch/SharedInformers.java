package dev.jackdaw.controller.watch;

import dev.jackdaw.controller.memory.HeapLimits;
import dev.jackdaw.controller.telemetry.Meters;
import dev.jackdaw.core.child.ManagedFields;
import dev.jackdaw.core.child.Ownership;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.Buckets;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.crossplane.model.Owners;
import dev.jackdaw.kube.cache.Informer;
import dev.jackdaw.kube.cache.LargeObjects;
import dev.jackdaw.kube.lease.ShardAssignment;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import io.prometheus.metrics.core.datapoints.CounterDataPoint;
import io.prometheus.metrics.core.metrics.Counter;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Keeps one informer for each key, for as long as the key has a subscriber. */
public final class SharedInformers implements AutoCloseable {
  private final ApiServer api;
  private final ShardAssignment assignment;
  private final BucketRepairer repairer;
  private final Duration syncTimeout;
  private final Counter events;
  private final Counter matches;
  private final LargeObjects largeObjects;
  private final Map<InformerKey, Shared> open = new HashMap<>();
  private boolean closed;

  private record Shared(Informer cache, EventRouter router) {}

  /** If a key has a topic label, its cache keeps only the objects in this replica's shards. */
  public SharedInformers(
      ApiServer api, ShardAssignment assignment, Duration syncTimeout, Meters meters) {
    this.syncTimeout = syncTimeout;
    this.assignment = assignment;
    this.api = api;
    repairer = new BucketRepairer(api, assignment);
    largeObjects = new LargeObjects(HeapLimits.ofThisProcess().largeObjects());
    events =
        meters.counter(
            "dynamic_controller_route_total", "Changes seen to children and references.", "gvr");
    matches =
        meters.counter(
            "dynamic_controller_route_match_total",
            "Changes to children and references that woke an instance.",
            "gvr");
  }

  /** Informers whose events are counted apart, within the same memory for large objects. */
  public SharedInformers(SharedInformers other, Counter events, Counter matches) {
    this.api = other.api;
    this.assignment = other.assignment;
    this.repairer = new BucketRepairer(api, assignment);
    this.largeObjects = other.largeObjects;
    this.syncTimeout = other.syncTimeout;

    this.events = events;
    this.matches = matches;
  }

  /** How many trackers read each informer. */
  public synchronized Map<InformerKey, Integer> subscribers() {
    var counts = new HashMap<InformerKey, Integer>();
    open.forEach(
        (key, shared) ->
            counts.put(key, shared.router().byTopic().values().stream().mapToInt(Set::size).sum()));
    return counts;
  }

  public synchronized Set<ResourceType> kinds() {
    return open.keySet().stream().map(key -> key.listOptions().type()).collect(Collectors.toSet());
  }

  public BucketRepairer repairer() {
    return repairer;
  }

  ShardAssignment assignment() {
    return assignment;
  }

  Duration syncTimeout() {
    return syncTimeout;
  }

  /** A tracker that calls {@code wake} whenever something that it has read changes. */
  public WatchTracker newTracker(Runnable wake) {
    return newTracker(wake, WatchQuota.Share.UNLIMITED);
  }

  public WatchTracker newTracker(Runnable wake, WatchQuota.Share quota) {
    return new WatchTracker(this, wake, quota);
  }

  synchronized Informer subscribe(InformerKey key, String topic, WatchTracker tracker) {
    if (closed) {
      // A reconcile can outlive its controller, and nothing would close a watch opened now.
      throw new ApiException(0, "Closed", "the watches have been stopped");
    }
    Shared shared = open.get(key);
    EventRouter router = shared == null ? routerFor(key) : shared.router();
    // Before the informer starts, so that its first subscriber always hears of the first list.
    router.byTopic().computeIfAbsent(topic, _ -> ConcurrentHashMap.newKeySet()).add(tracker);
    return open.computeIfAbsent(key, _ -> start(key, router)).cache();
  }

  synchronized void unsubscribe(InformerKey key, String topic, WatchTracker tracker) {
    Shared shared = open.get(key);
    if (shared == null) {
      return;
    }
    Map<String, Set<WatchTracker>> byTopic = shared.router().byTopic();
    byTopic.computeIfPresent(
        topic, (_, trackers) -> (trackers.remove(tracker) && trackers.isEmpty()) ? null : trackers);
    if (byTopic.isEmpty()) {
      open.remove(key);
      shared.cache().close();
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    repairer.close();
    List.copyOf(open.values()).forEach(shared -> shared.cache().close());
    open.clear();
  }

  private EventRouter routerFor(InformerKey key) {
    String gvr = Meters.gvr(key.listOptions().type());
    return new EventRouter(
        key, new ConcurrentHashMap<>(), events.labelValues(gvr), matches.labelValues(gvr));
  }

  private Shared start(InformerKey key, EventRouter router) {
    var options =
        new Informer.Options(
            key.manager().equals(InformerKey.EVERY_MANAGER)
                ? UnaryOperator.identity()
                : object -> ManagedFields.keeping(key.manager(), object),
            router::topicOf,
            object -> key.topicLabel().isEmpty() || keeps(key, router.topicOf(object), object),
            /* mayPoll= */ key.topicLabel().isEmpty(),
            Optional.empty());
    ListOptions selection =
        key.hasBuckets()
            ? assignment.narrow(key.listOptions(), Buckets.CHILD_LABEL)
            : key.listOptions();
    return new Shared(Informer.start(api, selection, options.within(largeObjects), router), router);
  }

  private boolean keeps(InformerKey key, String ownerId, ObjectNode child) {
    if (key.hasBuckets()) {
      repairer.notice(key.listOptions().type(), child, Buckets.CHILD_LABEL, ownerId);
    }
    return assignment.covers(ownerId);
  }

  private record EventRouter(
      InformerKey key,
      Map<String, Set<WatchTracker>> byTopic,
      CounterDataPoint events,
      CounterDataPoint matches)
      implements Informer.Listener {

    String topicOf(ObjectNode object) {
      return key.topicLabel().equals(Ownership.BY_CONTROLLER)
          ? Owners.controllerUid(object)
          : Metadata.of(object).label(key.topicLabel());
    }

    @Override
    public void changed(@Nullable ObjectNode before, @Nullable ObjectNode after) {
      route(
          before,
          after,
          after == null ? WatchTracker::wake : tracker -> tracker.echoes().changed(key, after));
    }

    @Override
    public void changedOnRelist(@Nullable ObjectNode before, @Nullable ObjectNode after) {
      route(before, after, WatchTracker::wake); // An edit of the CRD changes no version.
    }

    @Override
    public void wrote(ObjectNode response) {
      concernedWith(response).forEach(tracker -> tracker.echoes().wrote(key, response));
    }

    private void route(
        @Nullable ObjectNode before, @Nullable ObjectNode after, Consumer<WatchTracker> tell) {
      var concerned = new HashSet<>(concernedWith(before));
      concerned.addAll(concernedWith(after));
      concerned.forEach(tell);
      events.inc();
      matches.inc(concerned.isEmpty() ? 0 : 1);
    }

    @Override
    public void healthChanged(Optional<ApiException> fault) {
      // An outage says nothing about any one instance, so it wakes none.
      if (fault.filter(cause -> cause.isOutage() || cause.outcomeUnknown()).isEmpty()) {
        byTopic.values().forEach(trackers -> trackers.forEach(WatchTracker::wake));
      }
    }

    private Set<WatchTracker> concernedWith(@Nullable ObjectNode object) {
      return object == null ? Set.of() : byTopic.getOrDefault(topicOf(object), Set.of());
    }
  }
}
