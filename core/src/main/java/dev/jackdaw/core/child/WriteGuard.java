package dev.jackdaw.core.child;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.prune.Hold;
import dev.jackdaw.core.prune.IndirectEdit;
import dev.jackdaw.core.prune.Seed;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.databind.node.ObjectNode;

/** What a write to an existing child asks the guard on pruning. */
public interface WriteGuard {
  /** For a child that is never replaced, and has no seed and no children of its own. */
  WriteGuard NONE = new WriteGuard() {};

  /** For an instance or XR that a Graph writes, since no edit of a Graph is a request. */
  WriteGuard NEVER_REQUESTS =
      new WriteGuard() {
        @Override
        public Edit editOf(ChildSpec spec, Predicate<ObjectNode> keepsSpec) {
          return keepsSpec.test(spec.manifest()) ? Edit.IMMATERIAL : Edit.INDIRECT;
        }
      };

  /** What is to become of an object that can only be updated by replacing it. */
  sealed interface Replacement {
    record Proceed(String cause) implements Replacement {}

    record Wait(Hold hold) implements Replacement {}

    record Release(String cause) implements Replacement {}
  }

  /** What an update means to a child that has children of its own. */
  enum Edit {
    /** The child is no instance or XR, or its spec does not change. */
    IMMATERIAL,
    REQUESTED,
    INDIRECT;

    /** The patch that tells the child whether the coming edit is indirect, if it needs one. */
    public Optional<ObjectNode> noteFor(Metadata child) {
      String note = IndirectEdit.noteBeforeEditing(child);
      boolean isNoted = child.annotation(IndirectEdit.ANNOTATION).equals(note);
      if (this == IMMATERIAL || isNoted == (this == INDIRECT)) {
        return Optional.empty();
      }
      // A note whose edit never came may also cover earlier edits, so it is moved and not removed.
      ObjectNode patch = Json.object();
      patch
          .withObject("/metadata/annotations")
          .put(IndirectEdit.ANNOTATION, isNoted ? IndirectEdit.noteAfterEditing(child) : note);
      return Optional.of(patch);
    }
  }

  /**
   * Judges a replacement under {@code updatePolicy: Recreate}.
   *
   * @param isKnownChange false if nothing records what was rendered for the old object
   * @param isAccepted asks the API server whether it would take a manifest as an update
   */
  default Replacement replacement(
      ChildSpec spec, ManagedChild old, boolean isKnownChange, Predicate<ObjectNode> isAccepted) {
    throw new IllegalStateException(spec.ref() + " has no guard to judge its replacement");
  }

  /** {@code keepsSpec} says whether applying a manifest would leave the child's spec as it is. */
  default Edit editOf(ChildSpec spec, Predicate<ObjectNode> keepsSpec) {
    return Edit.IMMATERIAL;
  }

  /** The object's seed, if the child was rendered without knowing of it and would overwrite it. */
  default Optional<Seed> overlookedSeed(ChildSpec spec, ObjectNode live) {
    return Optional.empty();
  }

  /** Called once such an object has been taken with its seed recorded. */
  default void tookSeed() {}
}
