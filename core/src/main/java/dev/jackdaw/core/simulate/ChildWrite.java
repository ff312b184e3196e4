package dev.jackdaw.core.simulate;

import dev.jackdaw.core.child.WriteGuard;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.plan.Cause;
import dev.jackdaw.core.plan.Step;
import java.util.List;
import java.util.Optional;

/**
 * What the controller would do about one wanted child. Nothing in it is masked.
 *
 * @param fields the changes to its content or, for a relabelling, to what is recorded on it
 * @param before the object that has the name now, if that is or would become the instance's
 * @param after what would have the name. Empty if the write is refused
 */
public record ChildWrite(
    Step.Apply step,
    Kind kind,
    List<FieldChange> fields,
    Optional<ExistingChild> before,
    Optional<ExistingChild> after) {

  /** The kind of write. */
  public sealed interface Kind {
    record None() implements Kind {}

    record Create() implements Kind {}

    record Update() implements Kind {}

    record Relabel() implements Kind {}

    record Adopt() implements Kind {}

    /**
     * The object is deleted and created again, if the guard on pruning says to proceed.
     *
     * @param immutable the root, if only the API server knows the field
     */
    record Replace(FieldPath immutable, WriteGuard.Replacement verdict) implements Kind {}

    /** The controller refuses to take the object that has the name. */
    record Refused(Cause cause) implements Kind {}

    /** The API server refuses the write. */
    record Rejected(FieldPath immutable) implements Kind {
      public String message() {
        return immutable.isRoot()
            ? "the API server refuses the update"
            : immutable + " is immutable, so the API server would refuse this";
      }
    }
  }
}
