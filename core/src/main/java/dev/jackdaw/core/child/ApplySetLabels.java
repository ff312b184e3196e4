package dev.jackdaw.core.child;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.DeletionAnnotation;
import dev.jackdaw.core.graph.GraphMarks;
import dev.jackdaw.core.graph.Policies.Deletion;
import dev.jackdaw.core.plan.ArgoCdAnnotations;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.prune.PruneGuard;
import dev.jackdaw.core.prune.Seed;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ApiVersions;
import dev.jackdaw.core.schema.Buckets;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.KroNames;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes and removes one instance's ownership labels and annotations. They must be exactly kro's,
 * or every child would be rewritten when a cluster changes controller.
 *
 * @param version the kro version that a new child is labelled with
 * @param nestedKinds the kinds of child that are themselves instances
 * @param seeded the ids of the resources whose objects are made from the instance's UID
 * @param isSharded whether children get their bucket, the one label that kro does not write
 */
public record ApplySetLabels(
    ObjectRef parent,
    String id,
    String uid,
    String version,
    Set<GroupKind> nestedKinds,
    Set<String> seeded,
    boolean isSharded) {
  public static final String PART_OF = "applyset.kubernetes.io/part-of";

  static final String INSTANCE_ID = ManagedChild.INSTANCE_ID;
  public static final String INSTANCE_NAME = "kro.run/instance-name";
  public static final String INSTANCE_NAMESPACE = "kro.run/instance-namespace";
  static final String INSTANCE_GROUP = "kro.run/instance-group";
  static final String INSTANCE_VERSION = "kro.run/instance-version";
  public static final String INSTANCE_KIND = "kro.run/instance-kind";
  static final String NODE_ID = "kro.run/node-id";
  static final String INDEX = "kro.run/collection-index";
  static final String SIZE = ManagedChild.COLLECTION_SIZE;
  public static final String WAVE = "internal.kro.run/apply-order";

  static final String DELETION_POLICY = "jackdaw.dev/deletion-policy";
  static final String ORPHAN = "Orphan";
  public static final String RELEASED_BY = "jackdaw.dev/released-by";

  /** Holds the instance's id and the resource's on a child whose labels a webhook replaces. */
  static final String MEMBER_OF = "jackdaw.dev/member-of";

  public static final String ADOPTABLE = "jackdaw.dev/adoptable";

  private static final List<String> LABELS =
      List.of(
          PART_OF,
          INSTANCE_ID,
          INSTANCE_NAME,
          INSTANCE_NAMESPACE,
          INSTANCE_GROUP,
          INSTANCE_VERSION,
          INSTANCE_KIND,
          NODE_ID,
          INDEX,
          SIZE,
          KroNames.OWNED,
          KroNames.VERSION,
          KroNames.MANAGED_BY,
          Buckets.CHILD_LABEL);

  ObjectNode addTo(ChildSpec spec, Optional<ObjectNode> live, boolean labelsWereReplaced) {
    ObjectNode labelled = Json.object().setAll(spec.manifest());
    ObjectNode metadata = (ObjectNode) labelled.get("metadata").deepCopy();
    labelled.set("metadata", metadata);
    ObjectNode labels = metadata.withObjectProperty("labels");
    ObjectNode annotations = metadata.withObjectProperty("annotations");
    if (nestedKinds.contains(spec.ref().type().kind().groupKind())) {
      // A template may copy its instance's metadata. On a nested instance that would overwrite the
      // nested one's own records, and the two would undo each other without end.
      labels.remove(List.of(Inventory.ID, KroNames.DEFINITION_NAME, KroNames.DEFINITION_ID));
      annotations.remove(Inventory.ANNOTATIONS).remove(CreatedOnce.KEY);
    }

    ApiKind kind = parent.type().kind();
    // The garbage collector cannot find an owner at a version that has been retired.
    for (JsonNode owner : metadata.path("ownerReferences")) {
      if (owner instanceof ObjectNode reference
          && Json.text(owner.path("uid")).equals(uid)
          && ApiVersions.isNewer(kind.version(), ApiKind.of(owner).version())) {
        reference.put("apiVersion", kind.apiVersion());
      }
    }
    labels
        .put(PART_OF, id)
        .put(KroNames.OWNED, "true")
        .put(
            KroNames.VERSION, live.map(found -> KroNames.versionOf(found, version)).orElse(version))
        .put(KroNames.MANAGED_BY, "kro")
        .put(INSTANCE_ID, uid)
        .put(INSTANCE_VERSION, kind.version())
        .put(INSTANCE_KIND, kind.kind());
    HashedLabel.INSTANCE_NAME.write(parent.name(), metadata, live);
    HashedLabel.INSTANCE_GROUP.write(kind.group(), metadata, live);
    HashedLabel.RESOURCE.write(spec.resourceId(), metadata, live);
    if (parent.type().namespaced()) {
      labels.put(INSTANCE_NAMESPACE, parent.namespace());
    }
    labels.remove(Buckets.LABELS);
    if (isSharded) {
      labels.put(Buckets.CHILD_LABEL, Buckets.labelFor(id));
    }
    spec.position()
        .ifPresent(
            at ->
                labels.put(INDEX, String.valueOf(at.index())).put(SIZE, String.valueOf(at.size())));
    annotations.put(WAVE, String.valueOf(spec.wave()));
    // A template may copy these from its instance, but may not set them.
    annotations.remove(List.of(DELETION_POLICY, RELEASED_BY, PruneGuard.ANNOTATION, MEMBER_OF));
    spec.policies()
        .prune()
        .ifPresent(policy -> annotations.put(PruneGuard.ANNOTATION, policy.toString()));
    if (labelsWereReplaced) {
      annotations.put(MEMBER_OF, id + "/" + spec.resourceId());
    }
    recordDeletionPolicy(spec, metadata);
    return labelled;
  }

  /** One annotation is enough, and a second would rewrite a child that kro 0.10 has made. */
  static void recordDeletionPolicy(ChildSpec spec, ObjectNode metadata) {
    ObjectNode annotations = metadata.withObjectProperty("annotations");
    boolean isOrphan = spec.policies().deletion() == Deletion.ORPHAN;
    boolean saysSo = DeletionAnnotation.keeps(new Metadata(metadata));
    if (isOrphan && !saysSo) {
      annotations.put(DELETION_POLICY, ORPHAN);
    } else if (!isOrphan && saysSo && spec.isCreateOnly()) {
      // The manifest is the one that it was created with, and the policy has changed since.
      annotations.remove(DeletionAnnotation.KEY);
    }
  }

  ObjectNode disownPatch(ManagedChild child, List<ManagedChild> leaving) {
    ObjectNode patch = Json.object();
    ObjectNode metadata = patch.putObject("metadata");
    LABELS.forEach(metadata.putObject("labels")::putNull);
    // The adoptable annotation goes too, or any other instance could take the object.
    ObjectNode annotations =
        metadata
            .putObject("annotations")
            .putNull(WAVE)
            .putNull(DELETION_POLICY)
            .putNull(DeletionAnnotation.KEY)
            .putNull(ADOPTABLE)
            .putNull(PruneGuard.ANNOTATION)
            .putNull(MEMBER_OF);
    HashedLabel.ANNOTATIONS.forEach(annotations::putNull);
    if (seeded.stream().anyMatch(child::isOf)) {
      // The instance-id label held the seed. Keep it, so that a new instance does not overwrite it.
      Seed.of(child.metadata())
          .ifPresent(seed -> annotations.put(Seed.ANNOTATION, seed.toAnnotation()));
    }
    ArgoCdAnnotations.toRelease(child.metadata()).forEach(annotations::putNull);
    if (child.isOrphan()) {
      annotations.put(RELEASED_BY, releaseNote(child.object()));
    }
    dropOwners(child, uid, leaving, metadata);
    return patch;
  }

  /**
   * Removes references to owners that are leaving, or the garbage collector would delete the child.
   */
  static void dropOwners(
      ManagedChild child, String uid, List<ManagedChild> leaving, ObjectNode metadata) {
    var leavingUids = new HashSet<>(List.of(uid));
    leaving.forEach(other -> leavingUids.add(other.uid()));
    var owners = new ArrayList<>(child.object().at("/metadata/ownerReferences").values());
    if (owners.removeIf(owner -> leavingUids.contains(Json.text(owner.path("uid"))))) {
      metadata.putArray("ownerReferences").addAll(owners);
    }
  }

  /** A manifest without its name and its ownership labels and annotations. */
  public static ObjectNode contentOf(ObjectNode applied) {
    ObjectNode content = applied.deepCopy();
    ObjectNode metadata = content.withObjectProperty("metadata");
    metadata.withObjectProperty("labels").remove(LABELS).remove(GraphMarks.OWNER);
    metadata
        .withObjectProperty("annotations")
        .remove(HashedLabel.ANNOTATIONS)
        .remove(
            List.of(
                WAVE,
                DELETION_POLICY,
                PruneGuard.ANNOTATION,
                RenderedDigest.ANNOTATION,
                Seed.ANNOTATION,
                MEMBER_OF));
    if (metadata.removeIf(JsonNode::isEmpty).isEmpty()) {
      content.remove("metadata");
    }
    return content;
  }

  /** With the object's UID, so that a copy of the annotation on another object says nothing. */
  String releaseNote(ObjectNode object) {
    return id + "/" + Metadata.of(object).uid();
  }
}
