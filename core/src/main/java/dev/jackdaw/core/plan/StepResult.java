package dev.jackdaw.core.plan;

import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** What came of a {@link Step}. */
public sealed interface StepResult {
  record Observed(List<ObjectNode> objects) implements StepResult {}

  /** A create-only object was ready once and has gone since. Its manifest stands for it. */
  record Completed(ObjectNode manifest) implements StepResult {}

  /** The step may not be carried out yet, though nothing is wrong with it. */
  record Deferred(Cause cause) implements StepResult {}

  record Refused(Cause cause) implements StepResult {}

  /**
   * A Graph's write was refused, and it is known what the Graph has under that name. Dependents of
   * a collection can then go on with its other items.
   */
  record RefusedItem(Cause cause, Optional<ObjectNode> existing) implements StepResult {}
}
