package dev.jackdaw.controller.instance;

import com.google.common.base.Ticker;
import dev.jackdaw.controller.watch.BucketRepairer;
import dev.jackdaw.controller.watch.CachingClient;
import dev.jackdaw.controller.watch.EchoFilter;
import dev.jackdaw.controller.watch.OrphaningRequests;
import dev.jackdaw.core.child.ApplySet;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.RevisionAnnotations;
import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.core.revision.RevisionSelection;
import dev.jackdaw.core.revision.RevisionSelector;
import dev.jackdaw.core.schema.Buckets;
import dev.jackdaw.core.schema.KroNames;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.cache.Informer;
import dev.jackdaw.kube.lease.ShardAssignment;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The kinds whose instances are being watched, as their definitions last asked. */
public final class ServedKinds {
  private final ApiServer api;
  private final ShardAssignment share;
  private final BucketRepairer repairer;
  private final InstanceMetrics metrics;
  private final Consumer<ObjectRef> wakeInstance;
  private final Function<ObjectRef, Optional<EchoFilter>> echoes;
  private final Map<ResourceType, Serving> byType = new ConcurrentHashMap<>();
  private final Map<String, Serving> byName = new ConcurrentHashMap<>();
  private final Map<ObjectRef, String> unreported = new ConcurrentHashMap<>();

  private final OrphaningRequests orphaning = new OrphaningRequests(KroNames.FINALIZER);
  private boolean closed;
  private volatile Supplier<Set<ResourceType>> storedChildKinds = Set::of;

  /** A kind that is being served, and the revisions that its instances run. */
  public record Serving(ServedKind kind, RevisionSelector revisions, InstanceWatch watch) {
    RevisionSelection select(JsonNode instance) {
      return revisions.select(ObjectRef.of(kind.type(), instance), instance);
    }
  }

  ServedKinds(
      ApiServer api,
      ShardAssignment share,
      BucketRepairer repairer,
      InstanceMetrics metrics,
      Consumer<ObjectRef> wakeInstance,
      Function<ObjectRef, Optional<EchoFilter>> echoes) {
    this.echoes = echoes;
    this.share = share;
    this.repairer = repairer;
    this.api = api;
    this.metrics = metrics;
    this.wakeInstance = wakeInstance;
  }

  /**
   * How the serving of a kind is going.
   *
   * @param instances how many there are, or were when they could last be watched
   * @param awaited how many of them keep a deleted definition from going
   * @param watchFault why they cannot be watched. That is retried until {@link #stopServing}
   * @param unreported a missing permission that instances cannot name in their own status
   */
  public record WatchStatus(
      int instances, int awaited, Optional<ApiException> watchFault, Optional<String> unreported) {}

  /**
   * Starts serving the kind, or moves its instances to what has changed.
   *
   * @param wakeDefinition called when the watch status may have changed, though for the number of
   *     instances only if the kind is draining
   */
  public WatchStatus serve(ServedKind kind, RevisionSelector revisions, Runnable wakeDefinition) {
    InstanceWatch watch = update(kind, revisions, wakeDefinition);
    Informer cache = watch.instances.cache();
    Optional<ApiException> fault = Optional.empty();
    var ofAllShards = new AtomicInteger();
    var awaitedOfAllShards = new AtomicInteger();
    try {
      cache.awaitUsable();
      if (kind.draining() && share.leads() && !share.hasEveryShard()) {
        api.list(
            ListOptions.all(kind.type()),
            instance -> {
              ofAllShards.incrementAndGet();
              awaitedOfAllShards.addAndGet(Drain.awaits(kind, instance) ? 1 : 0);
            });
      }
    } catch (ApiException e) {
      fault = Optional.of(e);
    }
    Optional<String> refusal =
        unreported.entrySet().stream()
            .filter(entry -> entry.getKey().type().equals(kind.type()))
            .map(Map.Entry::getValue)
            .min(Comparator.naturalOrder());
    List<ObjectNode> draining = kind.draining() ? List.copyOf(cache.all()) : List.of();
    int awaited =
        Math.max(
            (int) draining.stream().filter(instance -> Drain.awaits(kind, instance)).count(),
            awaitedOfAllShards.get());
    return new WatchStatus(
        Math.max(cache.size(), ofAllShards.get()),
        watch.drain.hasStalled(kind.abandoning(), awaited) ? 0 : awaited,
        fault,
        refusal);
  }

  public Optional<Serving> servingOf(Metadata definition) {
    return Optional.ofNullable(byName.get(definition.name()))
        .filter(served -> served.kind().definitionUid().equals(definition.uid()));
  }

  public synchronized void stopServing(String definitionName) {
    Optional.ofNullable(byName.get(definitionName)).ifPresent(this::stop);
  }

  Optional<Serving> get(ResourceType type) {
    return Optional.ofNullable(byType.get(type));
  }

  /** A draining definition counts its instances anew, unless that would take a list. */
  void reconcileEnded(ResourceType type) {
    get(type)
        .filter(served -> served.kind().draining() && share.hasEveryShard())
        .ifPresent(served -> served.watch().wakeDefinition.run());
  }

  void noteUnreported(ObjectRef instance, Optional<String> refusal) {
    String before =
        refusal.isPresent() ? unreported.put(instance, refusal.get()) : unreported.remove(instance);
    if (!refusal.equals(Optional.ofNullable(before))) {
      get(instance.type()).ifPresent(served -> served.watch().wakeDefinition.run());
    }
  }

  OrphaningRequests orphaning() {
    return orphaning;
  }

  /** A Namespace may be due for deletion before every definition is served. */
  public void learnChildKindsFrom(Supplier<Set<ResourceType>> stored) {
    storedChildKinds = stored;
  }

  public Set<ResourceType> namespacedChildKinds() {
    var kinds = new HashSet<>(storedChildKinds.get());
    byType.values().stream()
        .flatMap(served -> served.revisions().newest().stream())
        .flatMap(newest -> newest.graph().nodes().stream())
        .filter(node -> node.form().isWritten() && !node.awaitsKind() && node.type().namespaced())
        .forEach(node -> kinds.add(node.type()));
    return kinds;
  }

  Map<ResourceType, Informer> caches() {
    return byType.values().stream()
        .collect(
            Collectors.toMap(
                served -> served.kind().type(), served -> served.watch().instances.cache()));
  }

  /** The client of each served kind, by its definition's name. */
  public Map<String, CachingClient> byDefinition() {
    return byName.entrySet().stream()
        .collect(
            Collectors.toMap(
                Map.Entry::getKey,
                served -> served.getValue().watch().instances.unannounced(),
                (_, later) -> later));
  }

  synchronized void close() {
    closed = true;
    caches().values().forEach(Informer::close);
  }

  private synchronized InstanceWatch update(
      ServedKind kind, RevisionSelector revisions, Runnable wakeDefinition) {
    Optional.ofNullable(byName.get(kind.definitionName()))
        .filter(own -> !own.kind().type().equals(kind.type()))
        .ifPresent(this::stop);
    get(kind.type())
        .filter(
            other ->
                !other.kind().definitionName().equals(kind.definitionName())
                    || !other.kind().crdUid().equals(kind.crdUid()))
        .ifPresent(this::stop);
    Serving before = byType.get(kind.type());
    InstanceWatch watch =
        before == null ? new InstanceWatch(kind.type(), wakeDefinition) : before.watch();
    var now = new Serving(kind, revisions, watch);
    if (!now.equals(before)) {
      byType.put(kind.type(), now);
      byName.put(kind.definitionName(), now);
      if (before != null && before.kind().equals(kind)) {
        // Starting a batch must not reconcile every instance.
        watch.wake(instance -> !before.select(instance).equals(now.select(instance)));
      } else {
        watch.wake(_ -> true);
      }
    }
    if (closed) {
      close(); // A reconcile can outlive its controller, and nothing else would end this watch.
    }
    return watch;
  }

  private void stop(Serving served) {
    byType.remove(served.kind().type());
    byName.remove(served.kind().definitionName());
    served.watch().instances.cache().close();
    metrics.watchStopped();
    served.watch().wake(_ -> true); // A last reconcile of each instance releases its watches.
  }

  /** The watch of one kind's instances, which outlasts edits of the definition. */
  public final class InstanceWatch implements Informer.Listener {
    final CachingClient instances;
    private final ResourceType type;
    private final Runnable wakeDefinition;
    private final Drain drain = new Drain(Ticker.systemTicker());
    private final AtomicBoolean sawPin = new AtomicBoolean();
    private final AtomicBoolean sawHold = new AtomicBoolean();
    private final long startedAt = System.nanoTime();
    private boolean hasSynced;

    private InstanceWatch(ResourceType type, Runnable wakeDefinition) {
      this.type = type;
      this.wakeDefinition = wakeDefinition;
      metrics.watchStarted(type);
      // The leader needs every shard's pins and holds. No replica narrows its watch, since an
      // instance that left it might be replaced or deleted with --cascade=orphan unseen.
      ListOptions all = ListOptions.all(type);
      ListOptions listed = share.leads() ? all : share.narrow(all, Buckets.INSTANCE_LABEL);
      Informer.Options options = Informer.Options.PLAIN.keeping(this::notice);
      instances = new CachingClient(api, type, Informer.start(api, listed, all, options, this));
    }

    /** Whether any instance has been seen with a pin. The leader sees those of every shard. */
    public boolean sawPin() {
      return sawPin.get();
    }

    /** The same for a held deletion. */
    public boolean sawHold() {
      return sawHold.get();
    }

    /** Takes every version of every instance, and says whether it is in this replica's shards. */
    private boolean notice(JsonNode instance) {
      orphaning.notice(instance);
      Metadata metadata = Metadata.of(instance);
      // Noted before the shard filter, since the leader trims revisions for every shard.
      if (RevisionAnnotations.isPinned(metadata) && !sawPin.getAndSet(true)) {
        wakeDefinition.run();
      }
      if (metadata.annotations().has(Holds.ANNOTATION) && !sawHold.getAndSet(true)) {
        wakeDefinition.run();
      }
      String id = ApplySet.idOf(ObjectRef.of(type, instance));
      repairer.notice(type, instance, Buckets.INSTANCE_LABEL, id);
      return share.covers(id);
    }

    private void wake(Predicate<JsonNode> isConcerned) {
      instances.cache().all().stream()
          .filter(isConcerned)
          .forEach(instance -> wakeInstance.accept(ObjectRef.of(type, instance)));
    }

    /** Any change by others counts, since templates can read labels. */
    @Override
    public void changed(@Nullable ObjectNode before, @Nullable ObjectNode after) {
      report(before, after, echoes);
    }

    @Override
    public void changedOnRelist(@Nullable ObjectNode before, @Nullable ObjectNode after) {
      report(before, after, _ -> Optional.empty()); // An edit of the CRD changes no version.
    }

    @Override
    public void wrote(ObjectNode response) {
      echoes.apply(ObjectRef.of(type, response)).ifPresent(filter -> filter.wrote(type, response));
    }

    private void report(
        @Nullable ObjectNode before,
        @Nullable ObjectNode after,
        Function<ObjectRef, Optional<EchoFilter>> filters) {
      if (after != null) {
        metrics.event(type, before == null ? "add" : "update");
        ObjectRef ref = ObjectRef.of(type, after);
        filters
            .apply(ref)
            .ifPresentOrElse(filter -> filter.changed(type, after), () -> wakeInstance.accept(ref));
      } else if (before != null) {
        metrics.event(type, "delete");
        wakeInstance.accept(ObjectRef.of(type, before));
      }
    }

    @Override
    public void healthChanged(Optional<ApiException> fault) {
      if (fault.isEmpty() && !hasSynced) {
        hasSynced = true;
        metrics.synced(type, startedAt);
      }
      wakeDefinition.run();
    }
  }
}
