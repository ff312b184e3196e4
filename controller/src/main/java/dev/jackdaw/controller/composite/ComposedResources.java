package dev.jackdaw.controller.composite;

import dev.jackdaw.controller.apply.KeptNamespaces;
import dev.jackdaw.controller.apply.ResourceManager;
import dev.jackdaw.controller.queue.RequeuePolicy;
import dev.jackdaw.controller.watch.InformerKey;
import dev.jackdaw.controller.watch.WatchTracker;
import dev.jackdaw.core.child.ManagedFields;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.crossplane.model.ControllerRefOwnership;
import dev.jackdaw.crossplane.model.Owners;
import dev.jackdaw.crossplane.model.Xr;
import dev.jackdaw.kube.cache.Informer;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ListOptions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Finds the objects that an XR has composed. */
record ComposedResources(
    XrController.Parts parts,
    ControllerRefOwnership ownership,
    ResourceManager resources,
    WatchTracker tracker,
    RequeuePolicy requeue) {
  private static final Logger LOG = LoggerFactory.getLogger(ComposedResources.class);

  /**
   * Those that its references name. A restored one gets its controller reference back at once,
   * whether or not it is still wanted, since only that makes it go when the XR does.
   */
  List<ManagedChild> referenced() {
    List<ManagedChild> found = refs().flatMap(ref -> observe(ref).stream()).toList();
    return found.stream()
        .map(child -> ownership.wasRestored(child.object()) ? takeBack(child) : child)
        .map(this::named)
        .toList();
  }

  /** A webhook or a person may have taken its label off, and a restore will take its owner. */
  private ManagedChild named(ManagedChild child) {
    if (ownership.xr().isNamedBy(child.object()) || Metadata.of(child.object()).isTerminating()) {
      return child;
    }
    return repair(
        child,
        ownership.naming(child.object()),
        "A composed resource that has lost its label could not be marked as its XR's");
  }

  private Stream<ObjectRef> refs() {
    return ownership.xr().composed(parts.discovery()::addressOf).stream();
  }

  private Stream<ObjectRef> namespaceRefs() {
    // Without discovery, since an API that is down must not hold up the XR's deletion.
    return ownership
        .xr()
        .composed(kind -> Optional.of(KeptNamespaces.TYPE).filter(type -> type.kind().equals(kind)))
        .stream();
  }

  /** Crossplane and earlier releases gave a Namespace an owner reference. */
  void detachNamespaces() {
    for (ManagedChild namespace : namespaceRefs().flatMap(ref -> observe(ref).stream()).toList()) {
      if (Owners.controls(ownership.xr().object(), namespace.object())) {
        repair(
            namespace,
            ownership.detaching(namespace.object()),
            "A composed Namespace could not be protected from the garbage collector");
      }
    }
  }

  /**
   * The garbage collector takes neither a Namespace, nor a restored object that has no owner.
   *
   * @param unreadable told of each object that may not be read, which does not hold the XR up
   */
  List<ManagedChild> uncollected(boolean mayBeFreshlyRestored, Consumer<ApiException> unreadable) {
    var found = new ArrayList<ManagedChild>();
    for (ObjectRef ref : (mayBeFreshlyRestored ? refs() : namespaceRefs()).toList()) {
      try {
        observe(ref).ifPresent(found::add);
      } catch (ApiException e) {
        if (!e.isForbidden() && !e.isNotFound()) {
          throw e;
        }
        unreadable.accept(e);
      }
    }
    return withUnreferencedNamespaces(found).stream()
        .filter(one -> one.isNamespace() || ownership.wasRestored(one.object()))
        .filter(one -> !Metadata.of(one.object()).isTerminating())
        .toList();
  }

  /** A controller that may not list and watch Namespaces has composed none. */
  private List<ManagedChild> withUnreferencedNamespaces(List<ManagedChild> known) {
    if (!ownership.xr().namespace().isEmpty() || !parts.api().mayList(KeptNamespaces.TYPE, "")) {
      return known;
    }
    return ApiException.unlessForbidden(
        () -> withUnreferenced(known, List.of(KeptNamespaces.TYPE)), _ -> known);
  }

  void orphan(ManagedChild namespace) {
    repair(
        namespace,
        ownership.orphaning(namespace.object()),
        "An orphaned Namespace still names its XR");
  }

  /** These children, and the XR's objects of the wanted kinds that its references have lost. */
  List<ManagedChild> withUnreferenced(List<ManagedChild> known, List<ResourceType> wanted) {
    var children = new LinkedHashMap<ObjectRef.Identity, ManagedChild>();
    known.forEach(child -> children.put(child.ref().identity(), child));
    for (ResourceType type : wanted) {
      cache(type).indexed(ownership.id()).stream()
          .filter(this::wasComposed)
          .map(live -> ownership.asChild(type, live))
          .forEach(child -> children.putIfAbsent(child.ref().identity(), child));
    }
    return List.copyOf(children.values());
  }

  /** While the references are intact, a copy that someone has made of an object does not count. */
  private boolean wasComposed(ObjectNode live) {
    Xr xr = ownership.xr();
    return !Metadata.of(live).annotation(Xr.KEY).isEmpty()
        && !Metadata.of(live).isTerminating()
        && (xr.namespace().isEmpty()
            || live.at("/metadata/namespace").stringValue("").equals(xr.namespace()))
        && (!xr.machinery().has("resourceRefs")
            || !ManagedFields.appliedBy(ownership.fieldManager(), live).isMissingNode());
  }

  /** A reference may name a version that a provider has since ceased to serve. */
  private Optional<ManagedChild> observe(ObjectRef ref) {
    Optional<ObjectNode> found;
    try {
      found = resources.reader().find(ref).map(live -> followedIfUnwatched(ref, live));
    } catch (ApiException e) {
      ResourceType served =
          parts
              .discovery()
              .resolve(ref.identity().kind())
              .filter(type -> e.isNotFound() && !type.equals(ref.type()))
              .orElseThrow(() -> e);
      return observe(new ObjectRef(served, ref.namespace(), ref.name()));
    }
    // It is about to leave the references for good, and the cache may still have its predecessor.
    if (found.filter(live -> !ownership.mayObserve(live)).isPresent()) {
      found = readAfresh(ref, found.get());
    }
    return found.filter(ownership::mayObserve).map(live -> ownership.asChild(ref.type(), live));
  }

  /** The shared watch tells of no object that a webhook has relabelled. */
  private ObjectNode followedIfUnwatched(ObjectRef ref, ObjectNode live) {
    if (Metadata.of(live).labels().has(Xr.LABEL)) {
      return live;
    }
    ListOptions named = ListOptions.all(ref.type()).inNamespace(ref.namespace()).named(ref.name());
    return tracker
        .read(new InformerKey(named, "", InformerKey.EVERY_MANAGER), "")
        .get(ref.namespace(), ref.name())
        .orElse(live);
  }

  private Optional<ObjectNode> readAfresh(ObjectRef ref, ObjectNode live) {
    Optional<ObjectNode> actual = parts.api().get(ref);
    Informer shared = cache(ref.type());
    actual.ifPresentOrElse(shared::wrote, () -> shared.gone(ref, Metadata.of(live).uid()));
    return actual;
  }

  /** Gives a restored object its controller reference. */
  ManagedChild takeBack(ManagedChild restored) {
    return repair(
        restored,
        ownership.reclaiming(restored.object()),
        "A restored object has not got its controller reference back");
  }

  /**
   * A held object is not applied, so its reference would go on naming an earlier version of the XR.
   * Once that is no longer served, the garbage collector could not delete the object.
   */
  void updateOwnerVersion(ManagedChild held) {
    JsonNode current = Owners.controlling(ownership.xr().object());
    if (held.object()
        .at("/metadata/ownerReferences")
        .valueStream()
        .anyMatch(
            owner ->
                owner.path("uid").equals(current.path("uid"))
                    && !owner.path("apiVersion").equals(current.path("apiVersion")))) {
      repair(
          held,
          ownership.reclaiming(held.object()),
          "A held object still names an earlier version of its XR");
    }
  }

  /** A refusal does not hold the XR up. */
  private ManagedChild repair(ManagedChild child, ObjectNode patch, String warning) {
    try {
      ObjectNode stored = parts.api().mergePatch(child.ref(), patch);
      cache(child.ref().type()).wrote(stored);
      return ownership.asChild(child.ref().type(), stored);
    } catch (ApiException e) {
      // Once the run has recorded its basis, a deletion of the XR no longer looks for this object.
      if (e.isConflict() || e.isOutage() || e.outcomeUnknown()) {
        throw e;
      }
      LOG.atWarn()
          .addKeyValue("object", child.ref())
          .addKeyValue("error", requeue.explain(e.redacted()))
          .log(warning);
      return child;
    }
  }

  private Informer cache(ResourceType type) {
    return tracker.read(InformerKey.childrenOf(ownership, type), ownership.id());
  }
}
