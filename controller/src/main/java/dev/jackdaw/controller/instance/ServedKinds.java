package dev.jackdaw.controller.instance;

import dev.jackdaw.controller.watch.CachingClient;
import dev.jackdaw.core.child.ApplySet;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.RevisionAnnotations;
import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.cache.Informer;
import dev.jackdaw.kube.lease.ShardAssignment;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import java.util.Collection;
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
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The kinds whose instances are being watched, as their definitions last asked. */
public final class ServedKinds {
  private static final Set<ResourceType> LIKELY_ORPHANS =
      Set.of(
          new ResourceType(
              ApiKind.of("v1", "PersistentVolumeClaim"), "persistentvolumeclaims", true),
          new ResourceType(ApiKind.SECRET, "secrets", true));

  private final ApiServer api;
  private final ShardAssignment share;
  private final InstanceMetrics metrics;
  private final Consumer<ObjectRef> wakeInstance;
  private final Map<ResourceType, Serving> byType = new ConcurrentHashMap<>();
  private final Map<ObjectRef, String> unreported = new ConcurrentHashMap<>();

  private final OrphaningRequests orphaning = new OrphaningRequests();
  private volatile Supplier<Set<ResourceType>> storedChildKinds = Set::of;

  record Serving(
      ServedKind kind,
      CachingClient instances,
      Runnable wakeDefinition,
      AtomicBoolean sawPin,
      AtomicBoolean sawHold) {}

  ServedKinds(
      ApiServer api,
      ShardAssignment share,
      InstanceMetrics metrics,
      Consumer<ObjectRef> wakeInstance) {
    this.share = share;
    this.api = api;
    this.metrics = metrics;
    this.wakeInstance = wakeInstance;
  }

  /**
   * How the serving of a kind is going.
   *
   * @param instances how many there are, or were when they could last be watched
   * @param watchFault why they cannot be watched. That is retried until {@link #stopServing}
   * @param unreported a missing permission that instances cannot name in their own status
   */
  public record WatchStatus(
      int instances, Optional<ApiException> watchFault, Optional<String> unreported) {}

  /**
   * Starts serving the kind, or moves its instances to what has changed.
   *
   * @param wakeDefinition called when the watch status may have changed, though for the number of
   *     instances only if the kind is draining
   */
  public WatchStatus serve(ServedKind kind, Runnable wakeDefinition) {
    Informer cache = update(kind, wakeDefinition);
    Optional<ApiException> fault = Optional.empty();
    int ofAllShards = 0;
    try {
      cache.awaitUsable();
      if (kind.draining() && share.leads() && !share.hasEveryShard()) {
        var all = new AtomicInteger();
        api.list(ListOptions.all(kind.type()), _ -> all.incrementAndGet());
        ofAllShards = all.get();
      }
    } catch (ApiException e) {
      fault = Optional.of(e);
    }
    Optional<String> refusal =
        unreported.entrySet().stream()
            .filter(entry -> entry.getKey().type().equals(kind.type()))
            .map(Map.Entry::getValue)
            .min(Comparator.naturalOrder());
    return new WatchStatus(Math.max(cache.size(), ofAllShards), fault, refusal);
  }

  /** The definition's kind as it is being served. */
  public Optional<ServedKind> kindOf(String definitionUid) {
    return servingOf(definitionUid).map(Serving::kind);
  }

  /** Whether any instance of the definition, in any shard, has been seen with a pin. */
  public boolean sawPin(String definitionUid) {
    return servingOf(definitionUid).filter(served -> served.sawPin().get()).isPresent();
  }

  /** The same for a held deletion. */
  public boolean sawHold(String definitionUid) {
    return servingOf(definitionUid).filter(served -> served.sawHold().get()).isPresent();
  }

  private Optional<Serving> servingOf(String definitionUid) {
    return byType.values().stream()
        .filter(served -> served.kind().definitionUid().equals(definitionUid))
        .findFirst();
  }

  public synchronized void stopServing(String definitionName) {
    for (Serving served : List.copyOf(byType.values())) {
      if (served.kind().definitionName().equals(definitionName)) {
        stop(served);
      }
    }
  }

  Optional<Serving> get(ResourceType type) {
    return Optional.ofNullable(byType.get(type));
  }

  /** A draining definition counts its instances anew, unless that would take a list. */
  void reconcileEnded(ResourceType type) {
    get(type)
        .filter(served -> served.kind().draining() && share.hasEveryShard())
        .ifPresent(served -> served.wakeDefinition().run());
  }

  void noteUnreported(ObjectRef instance, Optional<String> refusal) {
    String before =
        refusal.isPresent() ? unreported.put(instance, refusal.get()) : unreported.remove(instance);
    if (!refusal.equals(Optional.ofNullable(before))) {
      get(instance.type()).ifPresent(served -> served.wakeDefinition().run());
    }
  }

  OrphaningRequests orphaning() {
    return orphaning;
  }

  /** A Namespace may be due for deletion before every definition is served. */
  public void learnChildKindsFrom(Supplier<Set<ResourceType>> stored) {
    storedChildKinds = stored;
  }

  /** With claims and Secrets, which may have been released by a resource that has since gone. */
  public Set<ResourceType> namespacedChildKinds() {
    var kinds = new HashSet<>(LIKELY_ORPHANS);
    kinds.addAll(storedChildKinds.get());
    byType.values().stream()
        .flatMap(served -> served.kind().nodes().stream())
        .filter(node -> node.form().isWritten() && node.type().namespaced())
        .forEach(node -> kinds.add(node.type()));
    return kinds;
  }

  Map<ResourceType, Informer> caches() {
    return byType.values().stream()
        .collect(
            Collectors.toMap(served -> served.kind().type(), served -> served.instances().cache()));
  }

  Collection<Serving> all() {
    return byType.values();
  }

  void close() {
    caches().values().forEach(Informer::close);
  }

  private synchronized Informer update(ServedKind kind, Runnable wakeDefinition) {
    for (Serving other : List.copyOf(byType.values())) {
      boolean sameType = other.kind().type().equals(kind.type());
      boolean sameDefinition = other.kind().definitionName().equals(kind.definitionName());
      boolean sameWatch = sameType && sameDefinition && other.kind().crdUid().equals(kind.crdUid());
      if ((sameType || sameDefinition) && !sameWatch) {
        stop(other);
      }
    }
    Optional<Serving> before = get(kind.type());
    AtomicBoolean sawPin = before.map(Serving::sawPin).orElseGet(AtomicBoolean::new);
    AtomicBoolean sawHold = before.map(Serving::sawHold).orElseGet(AtomicBoolean::new);
    CachingClient instances =
        before
            .map(Serving::instances)
            .orElseGet(() -> watch(kind.type(), wakeDefinition, sawPin, sawHold));
    Optional<ServedKind> was = before.map(Serving::kind);
    if (!was.equals(Optional.of(kind))) {
      byType.put(kind.type(), new Serving(kind, instances, wakeDefinition, sawPin, sawHold));
      boolean sameButForRevisions =
          was.map(old -> old.on(Optional.empty())).equals(Optional.of(kind.on(Optional.empty())));
      // Starting a batch must not reconcile every instance.
      wake(
          instances,
          instance ->
              !sameButForRevisions
                  || !was.orElseThrow().select(instance).equals(kind.select(instance)));
    }
    return instances.cache();
  }

  private void stop(Serving served) {
    byType.remove(served.kind().type());
    served.instances().cache().close();
    metrics.watchStopped();
    wake(served.instances(), _ -> true); // A last reconcile of each instance releases its watches.
  }

  private void wake(CachingClient instances, Predicate<JsonNode> isConcerned) {
    instances.cache().all().stream()
        .filter(isConcerned)
        .forEach(instance -> wakeInstance.accept(ObjectRef.of(instances.type(), instance)));
  }

  private CachingClient watch(
      ResourceType type, Runnable wakeDefinition, AtomicBoolean sawPin, AtomicBoolean sawHold) {
    metrics.watchStarted(type);
    var listener = new Listener(type, wakeDefinition);
    Informer.Options options =
        Informer.Options.PLAIN.keeping(
            instance -> {
              orphaning.notice(instance);
              Metadata metadata = Metadata.of(instance);
              // Noted before the shard filter, since the leader trims revisions for every shard.
              if (RevisionAnnotations.isPinned(metadata) && !sawPin.getAndSet(true)) {
                wakeDefinition.run();
              }
              if (metadata.annotations().has(Holds.ANNOTATION) && !sawHold.getAndSet(true)) {
                wakeDefinition.run();
              }
              return share.covers(ApplySet.idOf(ObjectRef.of(type, instance)));
            });
    return CachingClient.watching(api, type, options, listener);
  }

  private final class Listener implements Informer.Listener {
    private final ResourceType type;
    private final Runnable wakeDefinition;
    private final long startedAt = System.nanoTime();
    private boolean hasSynced;

    Listener(ResourceType type, Runnable wakeDefinition) {
      this.type = type;
      this.wakeDefinition = wakeDefinition;
    }

    /** Any change counts: templates can read labels, and a reconcile with nothing to do is free. */
    @Override
    public void changed(@Nullable ObjectNode before, @Nullable ObjectNode after) {
      if (after != null) {
        metrics.event(type, before == null ? "add" : "update");
        wakeInstance.accept(ObjectRef.of(type, after));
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
