package dev.jackdaw.core.child;

import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.prune.Hold;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.Optional;

/**
 * An object that an instance made, and that no instance will ever prune or delete.
 *
 * @param instance as the labels name it, or in full if an annotation has it. Empty if a webhook has
 *     replaced them
 * @param doubt why it must not be deleted because of its labels alone, if there is a reason
 */
public record Leftover(
    ManagedChild child, Optional<ObjectRef> instance, String cause, Optional<String> doubt) {
  /**
   * The reason that lists and metrics give for a leftover, next to those of {@link Hold.Reason}.
   */
  public static final String REASON = "leftover";
}
