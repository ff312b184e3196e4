package dev.jackdaw.crossplane.model;

import dev.jackdaw.core.child.ApplySet;
import dev.jackdaw.core.child.ApplySetLabels;
import dev.jackdaw.core.child.ChildSpec;
import dev.jackdaw.core.child.ManagedFields;
import dev.jackdaw.core.child.NamespaceRetention;
import dev.jackdaw.core.child.Ownership;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.graph.Policies.Adoption;
import dev.jackdaw.core.plan.ArgoCdAnnotations;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/**
 * Ownership as Crossplane records it: by a controller reference. A Namespace has the {@link
 * Owners#ANNOTATION} instead.
 *
 * @param requireCurrent throws a conflict if the API server has the XR as deleted. The garbage
 *     collector orphans a deleted XR's objects, and a cache may show that before the deletion
 */
public record ControllerRefOwnership(Xr xr, Adoption defaultAdoption, Runnable requireCurrent)
    implements Ownership {
  private static final String OWNERS = "ownerReferences";

  /** For a tool that writes nothing, and so need not check that the XR is current. */
  public static ControllerRefOwnership forReading(Xr xr, Adoption defaultAdoption) {
    return new ControllerRefOwnership(xr, defaultAdoption, () -> {});
  }

  @Override
  public String fieldManager() {
    return xr.composedManager();
  }

  @Override
  public String label() {
    return Xr.LABEL;
  }

  @Override
  public String id() {
    return xr.metadata().uid();
  }

  /** By the controller, since XRs of one name in many namespaces have one label. */
  @Override
  public String indexedBy() {
    return BY_CONTROLLER;
  }

  @Override
  public String managers() {
    return Xr.COMPOSED_MANAGERS;
  }

  /** The pipeline has added the label, the annotation and the owner reference already. */
  @Override
  public ObjectNode withOwnership(ChildSpec spec, Optional<ObjectNode> live) {
    if (live.filter(found -> !(claimOn(found) instanceof Claim.Owned))
        .filter(found -> Metadata.of(found).annotations().has(Xr.KEY))
        .isPresent()) {
      requireCurrent.run();
    }
    return Owners.isNamespace(spec.manifest()) ? detached(spec.manifest()) : spec.manifest();
  }

  private ObjectNode detached(ObjectNode namespace) {
    ObjectNode manifest = namespace.deepCopy();
    ObjectNode metadata = manifest.withObjectProperty("metadata");
    metadata.set(OWNERS, Owners.except(Set.of(Metadata.of(namespace).controllerUid()), namespace));
    if (metadata.path(OWNERS).isEmpty()) {
      metadata.remove(OWNERS);
    }
    metadata.withObjectProperty("annotations").put(Owners.ANNOTATION, annotation());
    return guardingFromArgoCd(namespace, manifest);
  }

  /**
   * Argo CD prunes an object that has its tracking label and no owner reference, so the write that
   * removes the reference must add the guard.
   */
  private ObjectNode guardingFromArgoCd(ObjectNode object, ObjectNode write) {
    ObjectNode usersLabels = Json.fieldsOf(xr.metadata().labels()).without(Xr.LABEL);
    var tracked = new Metadata(Json.object().set("labels", usersLabels));
    if (ArgoCdAnnotations.mayBeTracked(Metadata.of(object), tracked)) {
      ArgoCdAnnotations.guard(Metadata.of(object), write.withObject("/metadata/annotations"));
    }
    return write;
  }

  private String annotation() {
    return xr.kindAndName() + "/" + id();
  }

  /** One that is about to be deleted keeps its owner, so that it still goes if we then fail. */
  @Override
  public ObjectNode disownPatch(ManagedChild child, List<ManagedChild> leaving) {
    ObjectNode patch = Json.object();
    patch.withObject("/metadata/labels").putNull(Xr.LABEL);
    if (child.deletion() == Policies.Deletion.ORPHAN) {
      var gone = new HashSet<>(List.of(id()));
      leaving.forEach(other -> gone.add(Metadata.of(other.object()).uid()));
      patch
          .withObject("/metadata/annotations")
          .putNull(Xr.KEY)
          .putNull(Owners.ANNOTATION)
          .putNull(Xr.LOST_LABEL)
          .put(ApplySetLabels.RELEASED_BY, xr.kindAndName());
      patch.withObjectProperty("metadata").set(OWNERS, Owners.except(gone, child.object()));
      return guardingFromArgoCd(child.object(), patch);
    }
    patch.withObject("/metadata/annotations").put(Xr.LOST_LABEL, xr.root());
    return patch;
  }

  /** A merge patch after which an object without its label can still be restored. */
  public ObjectNode naming(ObjectNode unlabelled) {
    ObjectNode patch = Metadata.of(unlabelled).newPatch();
    patch.withObject("/metadata/annotations").put(Xr.LOST_LABEL, xr.root());
    return patch;
  }

  /** A merge patch that gives a restored object its controller back, only as it was seen. */
  public ObjectNode reclaiming(ObjectNode restored) {
    requireCurrent.run();
    if (Owners.isNamespace(restored)) {
      return detaching(restored);
    }
    ObjectNode patch = Owners.removing(id(), restored);
    patch.withArray("/metadata/ownerReferences").add(Owners.controlling(xr.object()));
    return patch;
  }

  /** A merge patch after which a Namespace is the XR's, and safe from the garbage collector. */
  public ObjectNode detaching(ObjectNode namespace) {
    ObjectNode patch = Owners.removing(id(), namespace);
    patch.withObject("/metadata/annotations").put(Owners.ANNOTATION, annotation());
    return guardingFromArgoCd(namespace, patch);
  }

  /** A merge patch that does to a Namespace what {@code --cascade=orphan} does to other objects. */
  public ObjectNode orphaning(ObjectNode namespace) {
    ObjectNode patch = Owners.removing(id(), namespace);
    patch.withObject("/metadata/annotations").putNull(Owners.ANNOTATION);
    return guardingFromArgoCd(namespace, patch);
  }

  @Override
  public boolean deletesInForeground() {
    return true;
  }

  /** As under Crossplane, where a function may write a generated password only once. */
  @Override
  public boolean keepsDroppedSecretKeys() {
    return true;
  }

  /** A cluster-scoped XR may have a Namespace that still has Crossplane's owner reference. */
  @Override
  public boolean mayKeepDependents(ManagedChild child) {
    return !child.ref().type().namespaced()
        && Metadata.of(child.object()).finalizers().contains(Xr.FINALIZER);
  }

  @Override
  public ObjectNode inheritedIn(ObjectNode live, ObjectNode applied) {
    return Json.object();
  }

  /** Nothing records what the run that made it had read. */
  @Override
  public boolean mayHoldSecret(ManagedChild child) {
    return true;
  }

  @Override
  public Claim claimOn(ObjectNode live) {
    Metadata metadata = Metadata.of(live);
    String controller = Owners.controllerUid(live);
    if (!controller.isEmpty() && controller.equals(id())) {
      return new Claim.Owned();
    }
    if (!metadata.controllerUid().isEmpty()) {
      return new Claim.OwnedByOther("is controlled by another owner");
    }
    // A restore keeps the annotation, and gives the XR a new UID.
    if (!controller.isEmpty() && !Owners.annotatedOn(live).startsWith(xr.kindAndName() + "/")) {
      return new Claim.OwnedByOther(
          "is controlled by the XR that its annotation %s names".formatted(Owners.ANNOTATION));
    }
    return metadata.labels().has(ApplySetLabels.PART_OF)
        ? new Claim.OwnedByOther("belongs to an ApplySet")
        : new Claim.Unowned();
  }

  @Override
  public boolean mayAdopt(ObjectNode live, Policies policies) {
    return wasRestored(live)
        || Metadata.of(live).annotation(ApplySetLabels.ADOPTABLE).equals("true")
        || defaultAdoption == Adoption.ADOPT;
  }

  /** Whether its functions may see the object. */
  public boolean mayObserve(ObjectNode live) {
    return claimOn(live) instanceof Claim.Owned || wasRestored(live);
  }

  /** A backup brings back the label, the annotation and the XR's reference, but not the owner. */
  public boolean wasRestored(ObjectNode live) {
    Metadata metadata = Metadata.of(live);
    return claimOn(live) instanceof Claim.Unowned
        // The references alone prove nothing, since the XR's editor can write them.
        && xr.isNamedBy(live)
        && metadata.annotations().has(Xr.KEY)
        && xr.refs().stream()
            .anyMatch(
                ref ->
                    ref.name().equals(metadata.name())
                        && ref.kind().groupKind().equals(ApiKind.of(live).groupKind())
                        && Json.text(live.at("/metadata/namespace")).equals(ref.namespace()));
  }

  @Override
  public String noun() {
    return "XR";
  }

  @Override
  public String howToAdopt(ObjectNode live) {
    return "Remove it, or to let the XR adopt it, annotate it with %s=true"
        .formatted(ApplySetLabels.ADOPTABLE);
  }

  @Override
  public Optional<ObjectNode> afterAdoption(ObjectNode adopted) {
    return ApplySet.withoutReleaseNote(adopted);
  }

  @Override
  public ManagedChild asChild(ResourceType type, ObjectNode live) {
    boolean mustStay =
        Owners.isNamespace(live)
            && NamespaceRetention.annotatedReason(Metadata.of(live)).isPresent();
    return new ManagedChild(
        ObjectRef.of(type, live),
        ManagedFields.without(live),
        Metadata.of(live).annotation(Xr.KEY),
        0,
        0,
        mustStay ? Policies.Deletion.ORPHAN : Policies.Deletion.DELETE);
  }
}
