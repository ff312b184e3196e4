package dev.jackdaw.core.plan;

import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.schema.ObjectRef;
import tools.jackson.databind.node.ObjectNode;

/**
 * An existing object that belongs to an instance, with what was recorded on it when it was applied.
 *
 * @param wave its place in deletion, higher first; 0 if unknown
 * @param index its position in its collection; 0 if it has none
 * @param deletion what becomes of it once it is not wanted
 */
public record Member(
    ObjectRef ref,
    ObjectNode object,
    String nodeId,
    int wave,
    int index,
    Policies.Deletion deletion) {
  boolean isOrphan() {
    return deletion == Policies.Deletion.ORPHAN;
  }

  Member asOrphan() {
    return new Member(ref, object, nodeId, wave, index, Policies.Deletion.ORPHAN);
  }
}
