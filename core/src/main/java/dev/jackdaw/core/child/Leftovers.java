package dev.jackdaw.core.child;

import static dev.jackdaw.core.child.ApplySetLabels.INSTANCE_NAMESPACE;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.KroNames;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.status.ReconcileReport;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Says which objects are leftovers of one definition, for both the command and the metric. */
public final class Leftovers {
  private static final Set<GroupKind> CONTAINERS =
      Set.of(GroupKind.NAMESPACE, Crds.TYPE.kind().groupKind());

  private final ResourceType type;
  private final Set<String> orphaning;
  private final Map<String, Owner> owners = new HashMap<>();

  /** The inventory is empty if the instance has yet to record one, as after a restore. */
  private record Owner(ObjectRef ref, Optional<Inventory> inventory, boolean isActive) {}

  /**
   * An inventory is written before its objects, so read the instances after the objects to judge.
   *
   * @param instances all that those objects may belong to
   * @param orphaning the ids of the resources that the definition says to keep
   */
  public Leftovers(ResourceType type, List<ObjectNode> instances, Set<String> orphaning) {
    this.type = type;
    this.orphaning = orphaning;
    for (ObjectNode instance : instances) {
      ObjectRef ref = ObjectRef.of(type, instance);
      Metadata metadata = Metadata.of(instance);
      Optional<Inventory> inventory =
          Inventory.isAbsentFrom(metadata)
              ? Optional.empty()
              : Optional.of(Inventory.listedOn(metadata));
      boolean isActive =
          Json.text(instance.at("/status/state")).equals(ReconcileReport.State.ACTIVE.name());
      owners.put(ApplySet.idOf(ref), new Owner(ref, inventory, isActive));
    }
  }

  /** The kinds that a definition's spec makes, where leftovers are looked for. Takes any input. */
  public static Stream<ApiKind> kindsMadeBy(JsonNode spec) {
    return spec.path("resources")
        .valueStream()
        .map(resource -> resource.path("template"))
        .filter(JsonNode::isObject)
        .map(ApiKind::of);
  }

  /** Selects the objects that may be leftovers of this kind of instance. */
  public static String selectorFor(ResourceType type) {
    return "%s,%s=%s"
        .formatted(ApplySetLabels.PART_OF, ApplySetLabels.INSTANCE_KIND, type.kind().kind());
  }

  /** The ApplySet of an instance that may no longer exist. The sets hold resource ids. */
  public static ApplySet applySetOf(ObjectRef instance, Set<String> orphaning, Set<String> seeded) {
    return new ApplySet(
        instance.type(),
        instance.named(Json.object()),
        KroNames.RELEASE,
        List.of(),
        orphaning,
        Set.of(),
        Policies.Adoption.REFUSE,
        seeded,
        /* isSharded= */ false,
        _ -> Optional.empty());
  }

  /** The ApplySet ids of the instances that exist. */
  public Stream<String> applySetIds() {
    return owners.keySet().stream();
  }

  /**
   * Whether the instance with this ApplySet id exists, and looks after the kind in the namespace.
   */
  public boolean accountsFor(String id, GroupKind kind, String namespace) {
    Owner owner = owners.get(id);
    return owner != null
        && owner
            .inventory()
            .map(listed -> listed.kinds().contains(kind) && listed.reaches(namespace, owner.ref()))
            .orElse(true);
  }

  /** The object must have its managedFields. */
  public Optional<Leftover> judge(ResourceType childType, ObjectNode child) {
    Metadata metadata = Metadata.of(child);
    String id = metadata.label(ApplySetLabels.PART_OF);
    GroupKind kind = childType.kind().groupKind();
    if (!isLingering(metadata) || !ApplySet.hasParentOfKind(metadata, type.kind().groupKind())) {
      return Optional.empty();
    }
    Optional<Owner> owner = Optional.ofNullable(owners.get(id));
    var labelled =
        new ObjectRef(
            type, metadata.label(INSTANCE_NAMESPACE), HashedLabel.INSTANCE_NAME.on(metadata));
    ObjectRef instance = owner.map(Owner::ref).orElse(labelled);
    // Labels that disagree are some other ApplySet's, unless they lack the full name.
    if (!ApplySet.idOf(instance).equals(id) && !KroNames.mayStandForLongName(instance.name())) {
      return Optional.empty();
    }
    ApplySet applySet = applySetOf(instance, orphaning, Set.of());
    ManagedChild managed = applySet.asChild(childType, child);
    String namespace = managed.ref().namespace();
    Optional<Inventory> inventory = owner.flatMap(Owner::inventory);
    boolean isElsewhere = inventory.isPresent() && !inventory.get().reaches(namespace, instance);
    if (!ApplySet.wasApplied(child)) {
      if (!mayBeRestored(metadata)) {
        return Optional.empty();
      }
      if (owner.isPresent()) {
        // An ACTIVE instance has taken back whatever its graph names.
        String cause = "its instance does not want it, and it has lost its managedFields";
        Optional<String> doubt = Optional.of("its labels may only be copies");
        return owner.get().isActive() && inventory.isPresent() && !isElsewhere
            ? Optional.of(new Leftover(managed, Optional.of(instance), cause, doubt))
            : Optional.empty();
      }
    }
    boolean isInPlace = wasAppliedInPlace(applySet, child);
    // A copy that was restored under another name is for its own instance to adopt.
    if ((isElsewhere && !isInPlace) || accountsFor(id, kind, namespace)) {
      return Optional.empty();
    }
    String cause =
        owner.isEmpty()
            ? "its instance does not exist"
            : "its instance's inventory does not list " + (isElsewhere ? "its namespace" : kind);
    Optional<String> doubt =
        doubtOf(managed, instance, "instance", isInPlace)
            .or(
                () ->
                    owner
                        .filter(existing -> !existing.isActive())
                        .map(_ -> "its instance is not ACTIVE, and may yet take it up"));
    return Optional.of(new Leftover(managed, Optional.of(instance), cause, doubt));
  }

  /** For a child whose labels a webhook has replaced, and that no instance lists by name. */
  public static Leftover unlabelled(ResourceType type, ResourceType childType, ObjectNode child) {
    return new Leftover(
        applySetOf(new ObjectRef(type, "", ""), Set.of(), Set.of()).asChild(childType, child),
        Optional.empty(),
        "an instance made it, a webhook replaced its labels, and no instance lists it",
        Optional.of("nothing on it says which instance made it"));
  }

  /**
   * Whether the object stays unless someone acts. Only its instance would take our finalizer off.
   */
  public static boolean isLingering(Metadata child) {
    return !child.isTerminating() || child.finalizers().contains(CreatedOnce.FINALIZER);
  }

  /**
   * A backup may lack managedFields, and so do objects that only copy a child's labels. Endpoints
   * copy no annotations, and an object that copies them too, such as a ReplicaSet, has an owner.
   */
  private static boolean mayBeRestored(Metadata child) {
    return child.annotations().has(ApplySetLabels.WAVE)
        && child.json().path("ownerReferences").isEmpty();
  }

  /** A restore that brings managedFields back leaves them older than the object. */
  private static boolean wasAppliedInPlace(ApplySet applySet, ObjectNode child) {
    String created = Metadata.of(child).creationTimestamp();
    return child
        .at("/metadata/managedFields")
        .valueStream()
        .filter(entry -> Json.text(entry.path("manager")).equals(applySet.fieldManager()))
        .anyMatch(entry -> Json.text(entry.path("time")).compareTo(created) >= 0);
  }

  static Optional<String> doubtOf(
      ManagedChild managed, ObjectRef instance, String noun, boolean wasAppliedInPlace) {
    String namespace = managed.ref().namespace();
    if (managed.isOrphan()) {
      return Optional.of("its deletionPolicy is Orphan");
    }
    if (CONTAINERS.contains(managed.ref().identity().kind())) {
      return Optional.of("deleting it would delete other objects too");
    }
    if (!namespace.isEmpty()
        && !namespace.equals(instance.namespace())
        && (instance.type().namespaced() || !wasAppliedInPlace)) {
      return Optional.of(
          "it is outside its %s's namespace, and may be a restored copy".formatted(noun));
    }
    return Optional.empty();
  }
}
