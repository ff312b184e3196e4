package dev.jackdaw.authoring.diff;

import dev.jackdaw.core.schema.ObjectRef;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * An object before and after. If it is itself an instance, its children are compared too.
 *
 * @param holdsSecret whether it may be rendered with a Secret's value
 * @param isIndirect whether an outer instance edits it without having been asked to
 * @param isHeld whether its deletion or replacement waits for approval
 */
record Transition(
    ObjectRef ref,
    Optional<ObjectNode> before,
    Optional<ObjectNode> after,
    boolean isReplaced,
    boolean holdsSecret,
    boolean isIndirect,
    boolean isHeld) {
  Transition(ObjectRef ref, Optional<ObjectNode> before, Optional<ObjectNode> after) {
    this(ref, before, after, false, false, false, false);
  }

  Transition asDeletion(boolean held) {
    return new Transition(ref, before, Optional.empty(), false, false, false, held);
  }
}
