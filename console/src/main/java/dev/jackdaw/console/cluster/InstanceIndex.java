package dev.jackdaw.console.cluster;

import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.crossplane.model.CrossplaneKinds;
import dev.jackdaw.crossplane.model.Xrd;
import dev.jackdaw.inspect.live.ListedInstance;
import dev.jackdaw.inspect.live.LiveDefinitions;
import dev.jackdaw.kube.cache.Informer;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Every definition and instance that the user may list. Each kind has one watch for all views: of
 * the whole cluster if that is allowed, and otherwise of the namespace that a view asks for.
 */
public final class InstanceIndex implements AutoCloseable {
  /** No watch announces a new permission or a new kind. */
  private static final Duration ASK_AGAIN = Duration.ofSeconds(30);

  private static final int QUESTIONS_AT_ONCE = 16;

  /** The watches of a namespace end once views have asked for this many others. */
  private static final int NAMESPACES_KEPT = 8;

  private final ApiServer server;
  private final Discovery discovery;
  private final Changes changes;
  private final String home;
  private final Supplier<List<ResourceType>> served;
  private final Cache<ListOptions, Boolean> permissions =
      CacheBuilder.newBuilder().expireAfterWrite(ASK_AGAIN).build();
  private final Map<ResourceType, KindCache<Supplier<Definition>>> definitions =
      new ConcurrentHashMap<>();
  private final Map<Watched, KindCache<ListedInstance>> instances = new ConcurrentHashMap<>();
  private final SequencedSet<String> recentNamespaces = new LinkedHashSet<>();

  /** What tells the state of a kind's objects. */
  private enum Reading {
    INSTANCE,
    XR,
    UNKNOWN;

    Optional<ListedInstance> summarize(ResourceType type, ObjectNode object) {
      return switch (this) {
        case INSTANCE -> Optional.of(ListedInstance.ofInstance(type, object));
        case XR -> Optional.of(ListedInstance.ofXr(type, object));
        case UNKNOWN -> ListedInstance.ofUnknownKind(type, object);
      };
    }
  }

  private record Candidate(ResourceType type, Reading reading, Optional<Definition> definition) {
    Watched in(String namespace) {
      return new Watched(ListOptions.all(type).inNamespace(namespace), reading);
    }
  }

  private record Watched(ListOptions objects, Reading reading) {}

  /** {@code home} is the namespace to show to a user who may not list them all. */
  public InstanceIndex(ApiServer server, Changes changes, String home) {
    this.server = server;
    this.changes = changes;
    this.home = home;
    discovery = new Discovery(server);
    served =
        Suppliers.memoizeWithExpiration(
            () -> discovery.customKinds().stream().map(Discovery.Served::type).toList(), ASK_AGAIN);
  }

  /** Starts whatever watches are missing, and does not wait for them. Empty means all. */
  public synchronized Snapshot read(String namespace) {
    definitions
        .entrySet()
        .removeIf(one -> closeIfForbidden(ListOptions.all(one.getKey()), one.getValue()));
    instances.entrySet().removeIf(one -> closeIfForbidden(one.getKey().objects(), one.getValue()));
    var known = new ArrayList<Definition>();
    boolean hidesDefinitions = !readDefinitions(KroKinds.DEFINITION, known);
    boolean hidesXrds =
        isServed(CrossplaneKinds.XRD) && !readDefinitions(CrossplaneKinds.XRD, known);
    known.sort(Comparator.comparing(Definition::name));
    boolean knowsKinds = definitions.values().stream().noneMatch(KindCache::isLoading);
    List<Candidate> candidates =
        knowsKinds ? candidates(known, hidesDefinitions || hidesXrds) : List.of();

    String fallback = namespace.isEmpty() ? home : namespace;
    recentNamespaces.addLast(fallback);
    if (recentNamespaces.size() > NAMESPACES_KEPT) {
      recentNamespaces.removeFirst();
    }
    stopWatchesOtherThan(candidates);
    List<Optional<Watched>> allowed =
        candidates.stream()
            .gather(Gatherers.mapConcurrent(QUESTIONS_AT_ONCE, one -> widestAllowed(one, fallback)))
            .toList();

    var kinds = new ArrayList<Snapshot.Kind>();
    var used = new ArrayList<KindCache<?>>(definitions.values());
    for (int i = 0; i < candidates.size(); i++) {
      Candidate candidate = candidates.get(i);
      Optional<KindCache<ListedInstance>> cache = allowed.get(i).map(this::cacheOf);
      cache.ifPresent(used::add);
      List<ListedInstance> found =
          cache.stream()
              .flatMap(one -> one.values().stream())
              .filter(one -> namespace.isEmpty() || one.ref().namespace().equals(namespace))
              .toList();
      // A forbidden kind with no known definition is most likely some operator's.
      if (candidate.reading() != Reading.UNKNOWN || cache.isPresent()) {
        String listed = allowed.get(i).map(one -> one.objects().namespace()).orElse(fallback);
        kinds.add(
            new Snapshot.Kind(
                candidate.type(),
                candidate.definition(),
                namespace.isEmpty() ? listed : namespace,
                namespace.isEmpty() && !listed.isEmpty() && candidate.type().namespaced(),
                cache.isEmpty(),
                found));
      }
    }
    return new Snapshot(
        known,
        hidesDefinitions,
        kinds,
        notices(used),
        !knowsKinds || used.stream().anyMatch(KindCache::isLoading));
  }

  /** Starts the watches, and waits until their first lists have arrived or failed. */
  public void load() throws InterruptedException {
    try (Changes.Subscription lists = changes.subscribe(_ -> false)) {
      while (read("").isLoading()) {
        var _ = lists.await(ASK_AGAIN);
      }
    }
  }

  /** For a view that lists nothing, but must hear of definitions and of an outage. */
  public void keepCurrent() {
    if (definitions.isEmpty() && instances.isEmpty()) {
      var _ = read("");
    }
  }

  /**
   * The failure that shows the cluster to be out of reach, or the login to have ended. Makes no
   * request.
   */
  public Optional<ApiException> outage() {
    List<Optional<ApiException>> faults =
        Stream.concat(definitions.values().stream(), instances.values().stream())
            .map(KindCache::fault)
            .toList();
    // One kind alone can fail, as when its conversion webhook is down.
    return faults.stream().allMatch(fault -> fault.filter(ApiException::isOutage).isPresent())
        ? faults.stream().flatMap(Optional::stream).findFirst()
        : faults.stream()
            .flatMap(Optional::stream)
            .filter(ApiException::isUnauthorized)
            .findFirst();
  }

  /** The present resourceVersion of each definition that makes one of these kinds. */
  public Map<ObjectRef.Identity, String> definitionsOf(Set<GroupKind> kinds) {
    return Stream.ofNullable(definitions.get(KroKinds.DEFINITION))
        .flatMap(cache -> cache.values().stream())
        .map(Supplier::get)
        .filter(
            one -> one.type().filter(type -> kinds.contains(type.kind().groupKind())).isPresent())
        .collect(
            Collectors.toMap(
                one -> ObjectRef.of(KroKinds.DEFINITION, one.object()).identity(),
                one -> Metadata.of(one.object()).resourceVersion()));
  }

  /** Whether changes to these objects are already announced. */
  boolean watches(ListOptions objects) {
    return instances.keySet().stream()
        .map(Watched::objects)
        .anyMatch(own -> own.equals(objects) || own.equals(objects.inNamespace("")));
  }

  /** A user who has lost the right to list a kind must not go on seeing its last list. */
  private boolean closeIfForbidden(ListOptions objects, KindCache<?> cache) {
    if (!cache.isRefused()) {
      return false;
    }
    permissions.invalidate(objects);
    if (mayList(objects)) {
      return false;
    }
    cache.close();
    return true;
  }

  /** False if the user may not list them. */
  private boolean readDefinitions(ResourceType type, List<Definition> into) {
    if (!definitions.containsKey(type) && !mayList(ListOptions.all(type))) {
      return false;
    }
    boolean isXrd = type.equals(CrossplaneKinds.XRD);
    // Finding a definition's kind may take a request, which must not hold up the watch.
    Function<ObjectNode, Optional<Supplier<Definition>>> lazily =
        object -> Optional.of(Suppliers.memoize(() -> definitionOf(object, isXrd)));
    definitions
        .computeIfAbsent(
            type,
            _ ->
                new KindCache<>(
                    server, ListOptions.all(type), Informer.Options.PLAIN, changes, lazily))
        .values()
        .forEach(definition -> into.add(definition.get()));
    return true;
  }

  private Definition definitionOf(ObjectNode object, boolean isXrd) {
    Optional<ResourceType> type =
        isXrd
            ? Optional.of(new Xrd(object)).filter(xrd -> xrd.mistakes().isEmpty()).map(Xrd::type)
            : LiveDefinitions.typeServedFor(object, discovery);
    return new Definition(object, isXrd, type);
  }

  /** Of two definitions that name one kind, the older has it. */
  private List<Candidate> candidates(List<Definition> known, boolean hidesSome) {
    var byKind = new LinkedHashMap<GroupKind, Candidate>();
    Consumer<Candidate> add = one -> byKind.putIfAbsent(one.type().kind().groupKind(), one);
    known.stream()
        .sorted(Comparator.comparing(one -> Metadata.of(one.object()).creationTimestamp()))
        .forEach(
            definition -> {
              Reading reading = definition.isXrd() ? Reading.XR : Reading.INSTANCE;
              definition
                  .type()
                  .map(type -> new Candidate(type, reading, Optional.of(definition)))
                  .ifPresent(add);
            });
    if (isServed(KroKinds.GRAPH)) {
      add.accept(new Candidate(KroKinds.GRAPH, Reading.INSTANCE, Optional.empty()));
    }
    if (hidesSome) {
      served.get().stream()
          .filter(type -> !type.equals(KroKinds.DEFINITION) && !type.equals(KroKinds.REVISION))
          .forEach(type -> add.accept(new Candidate(type, Reading.UNKNOWN, Optional.empty())));
    }
    return List.copyOf(byKind.values());
  }

  private Optional<Watched> widestAllowed(Candidate candidate, String fallback) {
    return Stream.of("", candidate.type().namespaced() ? fallback : "")
        .map(candidate::in)
        .filter(one -> instances.containsKey(one) || mayList(one.objects()))
        .findFirst();
  }

  private KindCache<ListedInstance> cacheOf(Watched watched) {
    ResourceType type = watched.objects().type();
    return instances.computeIfAbsent(
        watched,
        _ ->
            new KindCache<>(
                server,
                watched.objects(),
                new Informer.Options(ListedInstance::trim, _ -> ""),
                changes,
                one -> watched.reading().summarize(type, one)));
  }

  private void stopWatchesOtherThan(List<Candidate> candidates) {
    Set<Watched> wanted =
        Stream.concat(Stream.of(""), recentNamespaces.stream())
            .flatMap(namespace -> candidates.stream().map(one -> one.in(namespace)))
            .collect(Collectors.toSet());
    instances.forEach(
        (watched, cache) -> {
          if (!wanted.contains(watched)) {
            instances.remove(watched);
            cache.close();
          }
        });
  }

  private List<String> notices(List<KindCache<?>> caches) {
    Stream<String> faults = caches.stream().flatMap(cache -> cache.notice().stream()).distinct();
    return isServed(KroKinds.DEFINITION)
        ? faults.toList()
        : Stream.concat(Stream.of("This cluster does not have Jackdaw's CRDs."), faults).toList();
  }

  private boolean isServed(ResourceType type) {
    return served.get().contains(type);
  }

  private boolean mayList(ListOptions objects) {
    Boolean known = permissions.getIfPresent(objects);
    if (known == null) {
      known = server.mayList(objects.type(), objects.namespace());
      permissions.put(objects, known);
    }
    return known;
  }

  @Override
  public synchronized void close() {
    definitions.values().forEach(KindCache::close);
    instances.values().forEach(KindCache::close);
  }
}
