package dev.jackdaw.controller.apply;

import dev.jackdaw.controller.access.Identity;
import dev.jackdaw.controller.watch.InformerKey;
import dev.jackdaw.controller.watch.WatchTracker;
import dev.jackdaw.core.child.ManagedFields;
import dev.jackdaw.core.child.NamespaceRetention;
import dev.jackdaw.core.child.Ownership;
import dev.jackdaw.core.child.OwnershipMetadata;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.cache.Informer;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.discovery.NamespaceSearch;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Finds an owner's children. They are listed with the controller's rights, so that none is
 * overlooked, and read by name with the owner's.
 */
public final class ChildReader {
  private final ApiServer controller;
  private final Identity identity;
  private final Discovery discovery;
  private final WatchTracker tracker;
  private final ApplyCache applyCache;
  private final Ownership ownership;
  private final ExternalRefReader references;
  private final Set<GroupKind> abridgedKinds = ConcurrentHashMap.newKeySet();

  ChildReader(
      ApiServer controller,
      Identity identity,
      Discovery discovery,
      WatchTracker tracker,
      ApplyCache applyCache,
      Ownership ownership) {
    this.controller = controller;
    this.identity = identity;
    this.discovery = discovery;
    this.tracker = tracker;
    this.applyCache = applyCache;
    this.ownership = ownership;
    this.references = new ExternalRefReader(identity, tracker);
  }

  /**
   * Starts watching the kind. No object is written unless its kind is watched.
   *
   * @throws ApiException if it cannot be listed and watched
   */
  public void watch(ResourceType type) {
    cache(type);
  }

  /**
   * The object of this name, whoever owns it. If the cache lacks it the server is asked, since it
   * may only have lost its label.
   */
  public Optional<ObjectNode> find(ObjectRef ref) {
    return cached(ref).or(() -> followOrRead(ref));
  }

  /** Whatever has the name and our label, from the controller's cache. For decisions only. */
  public Optional<ObjectNode> labelled(ObjectRef ref) {
    return cache(ref.type())
        .get(ref.namespace(), ref.name())
        .or(() -> hidden(ref))
        .map(ManagedFields::without);
  }

  /** A child that is followed by name because of a wrong bucket. */
  private Optional<ObjectNode> hidden(ObjectRef ref) {
    return mayMissChildren() && applyCache.unlabelled().contains(ref.identity())
        ? references.follow(ref).filter(this::hasOwnershipLabel)
        : Optional.empty();
  }

  /**
   * The owner's objects of one kind, in any namespace. None if it is no longer served.
   *
   * @param unlabelled the children, of any kind, that have to be looked for by name
   */
  public List<ManagedChild> children(GroupKind kind, List<ObjectRef.Identity> unlabelled) {
    confirmFailedWrites(kind);
    var found = new ArrayList<ManagedChild>();
    for (ResourceType type : versionsOf(kind)) {
      found.addAll(ours(type, candidates(type, unlabelled)));
    }
    var seen = new HashSet<String>();
    return found.stream().filter(child -> seen.add(child.uid())).toList();
  }

  /** The kind at the version that the server prefers. Empty if it is not served. */
  public Optional<ResourceType> servedType(GroupKind kind) {
    return discovery.resolve(kind);
  }

  /** False if its kind was too large to read, so that only its metadata may be known. */
  public boolean isWhole(ManagedChild child) {
    return !abridgedKinds.contains(child.ref().identity().kind());
  }

  /** The restored objects of one kind, which the owner takes back if it wants their names. */
  public List<ManagedChild> reclaimable(GroupKind kind, List<ObjectRef.Identity> unlabelled) {
    return reclaimable(kind, unlabelled, _ -> true);
  }

  /** Those of them that pass a test, which sees their managedFields. */
  public List<ManagedChild> reclaimable(
      GroupKind kind, List<ObjectRef.Identity> unlabelled, Predicate<ObjectNode> test) {
    List<ResourceType> versions = versionsOf(kind);
    if (versions.isEmpty()) {
      return List.of();
    }
    ResourceType type = versions.getFirst();
    return candidates(type, unlabelled).stream()
        .filter(live -> !isOurs(ObjectRef.of(type, live), live) && ownership.isReclaimable(live))
        .filter(test)
        .map(live -> ownership.asChild(type, live))
        .toList();
  }

  /** Asks the API server whether a child that no watch shows has this name. */
  public boolean existsUnlabelled(ObjectRef ref) {
    return listByName(ref).stream()
        .anyMatch(
            live ->
                !isLabelled(ref.type(), live)
                    && (isOurs(ref, live) || ownership.isReclaimable(live)));
  }

  /**
   * Whether other replicas hold shards, so that a wrong bucket can keep a child out of the cache.
   */
  public boolean mayMissChildren() {
    return tracker.isNarrowed();
  }

  /**
   * Asks the API server for children that a wrong bucket has kept out of the cache, and follows
   * them by name from now on.
   *
   * @param namespace empty for every namespace
   * @param isInReach whether the owner may have a child there
   */
  public void followHidden(GroupKind kind, String namespace, Predicate<ObjectRef> isInReach) {
    if (!mayMissChildren()) {
      return;
    }
    for (ResourceType type : versionsOf(kind)) {
      // A label that was repaired a moment ago hides the child until the watch reports that.
      Set<String> cached =
          candidates(type, List.of()).stream()
              .filter(live -> isLabelled(type, live))
              .map(live -> Metadata.of(live).uid())
              .collect(Collectors.toSet());
      controller.listMetadata(
          ListOptions.all(type)
              .inNamespace(namespace)
              .labelled(ownership.label() + "=" + ownership.id()),
          live -> {
            ObjectRef ref = ObjectRef.of(type, live);
            boolean isShown = isLabelled(type, live) && cached.contains(Metadata.of(live).uid());
            if (!isShown && isInReach.test(ref)) {
              applyCache.noteLabelled(ref, false);
            }
          });
    }
  }

  /** Asks the API server for the object of this name, if the owner has it or would take it back. */
  public Optional<ManagedChild> lookUp(ObjectRef ref) {
    return listByName(ref).stream()
        .filter(live -> isOurs(ref, live) || ownership.isReclaimable(live))
        .findFirst()
        .map(live -> ownership.asChild(ref.type(), live));
  }

  /** The owner's object of this name, from the cache, if its identity may read it. */
  public Optional<ObjectNode> own(ObjectRef ref) {
    return cached(ref)
        .filter(live -> isOurs(ref, live) || ownership.isReclaimable(live))
        .map(ManagedFields::without);
  }

  /** An object of any owner that must not be deleted with its namespace. */
  Optional<ObjectRef> keptIn(String namespace, Set<ResourceType> likely) {
    return new NamespaceSearch(
            controller, discovery, namespace, NamespaceRetention::keepsItsNamespace)
        .find(likely);
  }

  /** The owner's objects among those that the API server has for this selection now. */
  public List<ManagedChild> search(ListOptions listOptions) {
    return ours(listOptions.type(), controller.list(listOptions).items());
  }

  Optional<ObjectNode> cached(ObjectRef ref) {
    identity.requireGet(ref);
    return cache(ref.type()).get(ref.namespace(), ref.name());
  }

  /** Spares a request if the object already has a watch of its own. */
  Optional<ObjectNode> followOrRead(ObjectRef ref) {
    return references.follows(ref) ? references.follow(ref) : readAgain(ref, Optional.empty());
  }

  Optional<ObjectNode> readAgain(ObjectRef ref, Optional<ObjectNode> known) {
    Optional<ObjectNode> actual = identity.api().get(ref);
    known
        .map(stale -> Metadata.of(stale).uid())
        .filter(uid -> !actual.map(live -> Metadata.of(live).uid().equals(uid)).orElse(false))
        .ifPresent(uid -> cache(ref.type()).gone(ref, uid));
    // Pruning and deletion go by the cache, whose watch may not have shown this child yet.
    actual.filter(live -> isOurs(ref, live)).ifPresent(cache(ref.type())::wrote);
    applyCache.confirm(ref);
    // Without our label, only a watch of its own can tell us when it changes.
    if (actual.isPresent()
        && !isWatchedAsOurs(ref, actual.get())
        && !versionOf(references.follow(ref)).equals(versionOf(actual))) {
      tracker.noteCacheMismatch();
    }
    return actual;
  }

  private static Optional<String> versionOf(Optional<ObjectNode> object) {
    return object.map(live -> Metadata.of(live).resourceVersion());
  }

  private void confirmFailedWrites(GroupKind kind) {
    for (ObjectRef ref : applyCache.unconfirmed()) {
      if (ref.identity().kind().equals(kind)) {
        for (ObjectNode live : listByName(ref)) {
          if (!hasOwnershipLabel(live) && ownership.isReclaimable(live)) {
            // Our write created it, and a webhook replaced its labels.
            applyCache.recognise(ref, Json.object(), live, ownership.fieldManager());
          }
          if (isOurs(ref, live)) {
            applyCache.noteLabelled(ref, isLabelled(ref.type(), live));
            cache(ref.type()).unannounced().wrote(live);
          }
        }
        applyCache.confirm(ref);
      }
    }
  }

  /** A list, since a controller that only impersonates needs no right to get. */
  private List<ObjectNode> listByName(ObjectRef ref) {
    return controller.listIfServed(
        ListOptions.all(ref.type()).inNamespace(ref.namespace()).named(ref.name()));
  }

  /** The objects with the owner's label, and those listed by name because they lack it. */
  private List<ObjectNode> candidates(ResourceType type, List<ObjectRef.Identity> unlabelled) {
    try {
      return candidates(type, unlabelled, UnaryOperator.identity());
    } catch (ApiException e) {
      if (!e.isTooLarge()) {
        throw e;
      }
      // Deleting oversized children frees memory, so it must work without reading them whole.
      abridgedKinds.add(type.kind().groupKind());
      return candidates(type, unlabelled, cache -> cache.projected(OwnershipMetadata::of));
    }
  }

  private List<ObjectNode> candidates(
      ResourceType type, List<ObjectRef.Identity> unlabelled, UnaryOperator<Informer> view) {
    var found = new ArrayList<>(view.apply(cache(type)).indexed(ownership.id()));
    Stream.concat(unlabelled.stream(), applyCache.unlabelled().stream())
        .distinct()
        .filter(child -> child.kind().equals(type.kind().groupKind()))
        .map(child -> new ObjectRef(type, child.namespace(), child.name()))
        .flatMap(
            ref -> view.apply(references.cacheOf(ref)).get(ref.namespace(), ref.name()).stream())
        .forEach(found::add);
    return found;
  }

  /** Whether the object's labels put it in this replica's watch of children. */
  public boolean isLabelled(ResourceType type, ObjectNode live) {
    return hasOwnershipLabel(live)
        && !tracker.hides(InformerKey.childrenOf(ownership, type), Metadata.of(live));
  }

  private boolean hasOwnershipLabel(ObjectNode live) {
    return Metadata.of(live).labels().has(ownership.label());
  }

  /** Prefers the caches that our writes went through, since any other may not show them yet. */
  private List<ResourceType> versionsOf(GroupKind kind) {
    List<InformerKey> held =
        tracker.servedKeys().stream()
            .filter(source -> source.topicLabel().equals(ownership.label()))
            .filter(source -> source.listOptions().type().kind().groupKind().equals(kind))
            .toList();
    if (held.isEmpty()) {
      return discovery.resolve(kind).stream().toList();
    }
    List<InformerKey> current = held.stream().filter(tracker::hasReadThisReconcile).toList();
    return (current.isEmpty() ? held : current)
        .stream().map(source -> source.listOptions().type()).toList();
  }

  private List<ManagedChild> ours(ResourceType type, List<ObjectNode> objects) {
    return objects.stream()
        .filter(live -> isOurs(ObjectRef.of(type, live), live))
        .map(live -> ownership.asChild(type, live))
        .toList();
  }

  /** A cache may hold the answer to our write though its watch will never show the object. */
  boolean isWatchedAsOurs(ObjectRef ref, ObjectNode live) {
    return isLabelled(ref.type(), live) && (isOurs(ref, live) || ownership.isReclaimable(live));
  }

  private boolean isOurs(ObjectRef ref, ObjectNode live) {
    return ownership.owns(live, applyCache.wrote(ref, live));
  }

  Informer cache(ResourceType type) {
    return tracker.read(InformerKey.childrenOf(ownership, type), ownership.id());
  }
}
