package dev.jackdaw.core.plan;

import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.KroNames;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/**
 * An existing object that belongs to an instance, with what was recorded on it when it was applied.
 *
 * @param wave its place in deletion, higher first; 0 if unknown
 * @param index its position in its collection; 0 if it has none
 * @param deletion what becomes of it once it is not wanted
 */
public record ManagedChild(
    ObjectRef ref,
    ObjectNode object,
    String nodeId,
    int wave,
    int index,
    Policies.Deletion deletion) {
  /** The label that holds the UID of the instance that last applied it. */
  public static final String INSTANCE_ID = "kro.run/instance-id";

  /** The label that holds the size of its collection when it was last applied. */
  public static final String COLLECTION_SIZE = "kro.run/collection-size";

  public Metadata metadata() {
    return Metadata.of(object);
  }

  public String uid() {
    return metadata().uid();
  }

  /** Its {@code nodeId} may be only the label, if its resource is not in the running graph. */
  public boolean isOf(String resourceId) {
    return nodeId.equals(resourceId) || KroNames.isLabelValueOf(resourceId, nodeId);
  }

  /** True also if none of these resources can have made it, since nothing then says otherwise. */
  public boolean mayHoldSecret(List<Node> nodes) {
    return nodes.stream()
        .filter(node -> node.id().equals(nodeId) && node.type().equals(ref.type()))
        .findFirst()
        .map(Node::holdsSecret)
        .orElse(true);
  }

  public boolean isNamespace() {
    return ref.identity().kind().equals(GroupKind.NAMESPACE);
  }

  /** Whether Kubernetes deletes the other object when this one is deleted. */
  public boolean takesAlong(ManagedChild other) {
    return (isNamespace() && ref.name().equals(other.ref.namespace()))
        || (isCrd() && ref.name().equals(other.ref.type().resource()))
        || owns(other);
  }

  public boolean isCrd() {
    return ref.identity().kind().equals(Crds.KIND.groupKind());
  }

  /** Whether the other object has an owner reference to this one. */
  public boolean owns(ManagedChild other) {
    return OwnerReferences.uidsOn(other.object).contains(uid());
  }

  public boolean isOrphan() {
    return deletion == Policies.Deletion.ORPHAN;
  }

  public ManagedChild asOrphan() {
    return new ManagedChild(ref, object, nodeId, wave, index, Policies.Deletion.ORPHAN);
  }
}
