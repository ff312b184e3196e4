package dev.jackdaw.controller.rollout;

import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.RevisionMarks;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;

/**
 * Which revision a rollout wants each instance on, pins aside.
 *
 * @param target present while instances are being moved
 * @param batch the qualified names of those that are being moved now
 */
public record Assignment(long stable, Optional<Long> target, Set<String> batch) {
  /** One that has left its batch is known to have moved only by its own record. */
  public long revisionOf(ObjectRef ref, Metadata instance, LongPredicate isUsable) {
    if (target.isEmpty()) {
      return stable;
    }
    return isOnTrial(ref) && isUsable.test(target.get())
        ? target.get()
        : RevisionMarks.read(instance, RevisionMarks.RUNNING).orElse(stable);
  }

  public boolean isOnTrial(ObjectRef ref) {
    return batch.contains(ref.qualifiedName());
  }
}
