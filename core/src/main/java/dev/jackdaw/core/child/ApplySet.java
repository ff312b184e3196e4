package dev.jackdaw.core.child;

import static dev.jackdaw.core.child.ApplySetLabels.ADOPTABLE;
import static dev.jackdaw.core.child.ApplySetLabels.DELETION_POLICY;
import static dev.jackdaw.core.child.ApplySetLabels.INDEX;
import static dev.jackdaw.core.child.ApplySetLabels.INSTANCE_ID;
import static dev.jackdaw.core.child.ApplySetLabels.INSTANCE_KIND;
import static dev.jackdaw.core.child.ApplySetLabels.INSTANCE_NAMESPACE;
import static dev.jackdaw.core.child.ApplySetLabels.MEMBER_OF;
import static dev.jackdaw.core.child.ApplySetLabels.NODE_ID;
import static dev.jackdaw.core.child.ApplySetLabels.ORPHAN;
import static dev.jackdaw.core.child.ApplySetLabels.PART_OF;
import static dev.jackdaw.core.child.ApplySetLabels.RELEASED_BY;
import static dev.jackdaw.core.child.ApplySetLabels.WAVE;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.DeletionAnnotation;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.graph.Policies.Adoption;
import dev.jackdaw.core.graph.Policies.Deletion;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.KroNames;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Says which objects belong to an instance, by kro's ownership labels and field manager. */
public final class ApplySet implements Ownership {
  private static final String MANAGER = "kro.run/applyset";

  private final String id;
  private final String uid;
  private final List<Node> nodes;
  private final Set<String> orphaning;
  private final ApplySetLabels labels;
  private final Adoption defaultAdoption;
  private final RestoredCopies copies;

  /**
   * The ApplySet of an instance.
   *
   * @param version the kro version that a new child is labelled with
   * @param nodes those of its graph, by which a shortened label is read back
   * @param orphaning the ids of resources that are {@code Orphan}, whatever their objects record
   * @param nestedKinds those kinds of child that are themselves instances
   * @param seeded the ids of the resources whose objects are made from the instance's UID
   * @param isSharded whether children are labelled with their bucket
   * @param namesake reads the instance of the same kind and name in another namespace
   */
  public ApplySet(
      ResourceType type,
      JsonNode instance,
      String version,
      List<Node> nodes,
      Set<String> orphaning,
      Set<GroupKind> nestedKinds,
      Adoption defaultAdoption,
      Set<String> seeded,
      boolean isSharded,
      Function<ObjectRef, Optional<ObjectNode>> namesake) {
    ObjectRef parent = ObjectRef.of(type, instance);
    this.id = idOf(parent);
    this.uid = Metadata.of(instance).uid();
    this.nodes = nodes;
    this.orphaning = orphaning;
    this.labels = new ApplySetLabels(parent, id, uid, version, nestedKinds, seeded, isSharded);
    this.copies = new RestoredCopies(parent, namesake);
    this.defaultAdoption = defaultAdoption;
  }

  /** For a tool, which has only the instance and its graph to go by. */
  public static ApplySet forTools(
      ResourceType type,
      JsonNode instance,
      List<Node> nodes,
      Adoption defaultAdoption,
      Function<ObjectRef, Optional<ObjectNode>> namesake) {
    String version = KroNames.versionOf(instance, KroNames.RELEASE);
    return new ApplySet(
        type,
        instance,
        version,
        nodes,
        Set.of(),
        Set.of(),
        defaultAdoption,
        Set.of(),
        /* isSharded= */ false,
        namesake);
  }

  public static String idOf(ObjectRef instance) {
    ApiKind kind = instance.type().kind();
    String identity =
        String.join(".", instance.name(), instance.namespace(), kind.kind(), kind.group());
    return "applyset-" + Digest.base64(identity) + "-v1";
  }

  /** Whether the object's labels name an instance of this kind. */
  public static boolean hasParentOfKind(Metadata child, GroupKind kind) {
    return child.label(INSTANCE_KIND).equals(kind.kind())
        && HashedLabel.INSTANCE_GROUP.isOn(child, kind.group());
  }

  /** Selects the children of the instance with this UID. */
  public static String childrenSelector(String uid) {
    return INSTANCE_ID + "=" + uid;
  }

  @Override
  public String fieldManager() {
    return MANAGER;
  }

  @Override
  public String label() {
    return PART_OF;
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public ObjectNode withOwnership(ChildSpec spec, Optional<ObjectNode> live) {
    return labels.addTo(spec, live, live.isPresent() && hadLabelsReplaced(live.get()));
  }

  @Override
  public ObjectNode disownPatch(ManagedChild child, List<ManagedChild> leaving) {
    return labels.disownPatch(child, leaving);
  }

  @Override
  public ObjectNode inheritedIn(ObjectNode live, ObjectNode applied) {
    return wasReleasedByUs(live) ? Json.object() : ApplySetLabels.contentOf(applied);
  }

  @Override
  public boolean mayHoldSecret(ManagedChild child) {
    return child.mayHoldSecret(nodes);
  }

  private boolean wasReleasedByUs(ObjectNode live) {
    return Metadata.of(live).annotation(RELEASED_BY).equals(labels.releaseNote(live));
  }

  /** Other controllers copy labels, so a label counts only where our field manager wrote it. */
  @Override
  public Claim claimOn(ObjectNode live) {
    Metadata metadata = Metadata.of(live);
    String partOf = metadata.label(PART_OF);
    if (hadLabelsReplaced(live)) {
      String memberOf = metadata.annotation(MEMBER_OF);
      if (memberOf.isEmpty()) {
        return new Claim.Unowned();
      }
      return memberOf.startsWith(id + "/")
          ? new Claim.Owned()
          : new Claim.OwnedByOther("belongs to another instance");
    }
    if (wasApplied(live)) {
      return partOf.equals(id) ? new Claim.Owned() : new Claim.OwnedByOther(conflict(metadata));
    }
    if (hasAppliedLabel(live, INSTANCE_ID)) { // Someone has edited part-of.
      return metadata.label(INSTANCE_ID).equals(uid)
          ? new Claim.Owned()
          : new Claim.OwnedByOther(conflict(metadata));
    }
    return GraphOwnership.wasAppliedByAGraph(live)
        ? new Claim.OwnedByOther("belongs to a Graph")
        : new Claim.Unowned();
  }

  /** The server records what we applied before a mutating webhook has its turn. */
  private static boolean hadLabelsReplaced(ObjectNode live) {
    return !Metadata.of(live).labels().has(PART_OF) && wasApplied(live);
  }

  /**
   * Whether some instance applied the object, and a webhook took away the label that says which.
   */
  public static boolean isUnlabelledChild(ObjectNode live) {
    return hadLabelsReplaced(live) && !Metadata.of(live).annotations().has(RELEASED_BY);
  }

  /** Whether some instance applied the object, as opposed to its labels being copies. */
  public static boolean wasApplied(ObjectNode live) {
    return hasAppliedLabel(live, PART_OF);
  }

  private static boolean hasAppliedLabel(ObjectNode live, String label) {
    return ManagedFields.appliedBy(MANAGER, live).at("/f:metadata/f:labels").has("f:" + label);
  }

  /** A backup that is made with kubectl has no managedFields. */
  @Override
  public boolean isReclaimable(ObjectNode live) {
    Metadata metadata = Metadata.of(live);
    return claimOn(live) instanceof Claim.Unowned
        && (metadata.label(PART_OF).equals(id)
            || metadata.annotation(MEMBER_OF).startsWith(id + "/")
            || isUnlabelledChild(live));
  }

  @Override
  public boolean isAdoptableCopy(ObjectNode live) {
    Metadata metadata = Metadata.of(live);
    return metadata.annotation(ADOPTABLE).equals("true") && copies.isCopy(metadata);
  }

  /** Whether it is some instance's Orphan, or was released as one. */
  public static boolean isKept(Metadata object) {
    return !object.isTerminating()
        && (isMarkedOrphan(object) || object.annotations().has(RELEASED_BY));
  }

  static boolean isMarkedOrphan(Metadata object) {
    return object.annotation(DELETION_POLICY).equals(ORPHAN) || DeletionAnnotation.keeps(object);
  }

  @Override
  public boolean mayAdopt(ObjectNode live, Policies policies) {
    Metadata metadata = Metadata.of(live);
    return metadata.annotation(ADOPTABLE).equals("true")
        || wasReleasedByUs(live)
        || (policies.adoption().orElse(defaultAdoption) == Adoption.ADOPT
            && !namesAnotherOwner(metadata));
  }

  @Override
  public String howToAdopt(ObjectNode live) {
    String annotate =
        "Remove it, or to let the instance adopt it, annotate it with %s=true".formatted(ADOPTABLE);
    return namesAnotherOwner(Metadata.of(live))
        ? annotate + " (its labels name another owner, so adoptionPolicy is not enough)"
        : annotate + " or give the resource adoptionPolicy: Adopt";
  }

  @Override
  public Optional<ObjectNode> afterAdoption(ObjectNode adopted) {
    return withoutReleaseNote(adopted);
  }

  /** A merge patch after which the object no longer counts as released, if it needs one. */
  public static Optional<ObjectNode> withoutReleaseNote(ObjectNode adopted) {
    ObjectNode patch = Json.object();
    patch.withObject("/metadata/annotations").putNull(RELEASED_BY);
    return Metadata.of(adopted).annotations().has(RELEASED_BY)
        ? Optional.of(patch)
        : Optional.empty();
  }

  /** The labels may be copies, but they may also be kubectl's, or those of an older kro. */
  private boolean namesAnotherOwner(Metadata metadata) {
    return metadata.labels().has(PART_OF)
        ? !metadata.label(PART_OF).equals(id)
        : metadata.labels().has(INSTANCE_ID) && !metadata.label(INSTANCE_ID).equals(uid);
  }

  private String conflict(Metadata other) {
    return "belongs to a different ApplySet, that of %s \"%s\" (%s); cannot reassign it to %s"
            .formatted(
                other.label(INSTANCE_KIND),
                HashedLabel.INSTANCE_NAME.on(other),
                other.label(PART_OF),
                id)
        + (copies.originalOf(other).isPresent()
            ? ". If it is a copy restored from the namespace %s, annotate it with %s=true to adopt it"
                .formatted(other.label(INSTANCE_NAMESPACE), ADOPTABLE)
            : "");
  }

  @Override
  public ManagedChild asChild(ResourceType type, ObjectNode live) {
    Metadata metadata = Metadata.of(live);
    String nodeId = resourceOf(metadata);
    return new ManagedChild(
        ObjectRef.of(type, live),
        ManagedFields.without(live),
        nodeId,
        count(metadata.annotation(WAVE)),
        count(metadata.label(INDEX)),
        (isMarkedOrphan(metadata) || orphaning.contains(nodeId))
            ? Deletion.ORPHAN
            : Deletion.DELETE);
  }

  /**
   * Earlier releases shortened a long id with no annotation, so it is looked for among the known.
   */
  private String resourceOf(Metadata child) {
    if (!child.labels().has(NODE_ID)) {
      String memberOf = child.annotation(MEMBER_OF);
      return memberOf.substring(memberOf.indexOf('/') + 1);
    }
    return Stream.concat(nodes.stream().map(Node::id), orphaning.stream())
        .filter(known -> HashedLabel.RESOURCE.isOn(child, known))
        .findFirst()
        .orElseGet(() -> HashedLabel.RESOURCE.on(child));
  }

  static int count(String text) {
    try {
      return text.isEmpty() ? 0 : Math.max(0, Integer.parseInt(text));
    } catch (NumberFormatException _) {
      return 0;
    }
  }
}
