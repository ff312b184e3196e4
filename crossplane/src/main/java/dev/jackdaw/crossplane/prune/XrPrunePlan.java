package dev.jackdaw.crossplane.prune;

import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.prune.Hold;
import dev.jackdaw.core.prune.HoldReview;
import dev.jackdaw.core.prune.HoldReview.Verdict;
import dev.jackdaw.core.prune.PruneGuard;
import dev.jackdaw.core.prune.PrunePlan.Removal;
import dev.jackdaw.crossplane.pipeline.PipelineResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What becomes of the composed resources that a run leaves out.
 *
 * @param toRelease in the order to release them
 * @param kept those that stay the XR's: the held ones, and any that would take a held one along
 */
public record XrPrunePlan(
    List<Removal> toDelete, List<Removal> toRelease, List<ManagedChild> kept, List<Hold> holds) {

  public static XrPrunePlan of(
      PipelineResult.Desired desired,
      List<ManagedChild> children,
      PruneGuard guard,
      XrIntent intent,
      HoldReview review) {
    XrPrunePlan plan = empty();
    for (ManagedChild child : children) {
      if (desired.find(child.ref()).isPresent() || Metadata.of(child.object()).isTerminating()) {
        continue;
      }
      String cause = "the pipeline leaves out \"%s\"".formatted(child.nodeId());
      if (child.deletion() == Policies.Deletion.ORPHAN) {
        plan.toRelease.add(new Removal(child, cause + ", and an object in it was released"));
      } else if (!guard.guards(child, Optional.empty())) {
        plan.toDelete.add(new Removal(child, cause));
      } else if (intent.requestsDeletionOf(child.ref())) {
        plan.toDelete.add(new Removal(child, cause + ", as the XR's spec asks"));
      } else {
        plan.review(child, cause, review);
      }
    }
    return plan.settled();
  }

  /**
   * For those objects of a deleted XR that the garbage collector does not take.
   *
   * @param wasSeen false if the XR may have been deleted with {@code --cascade=orphan}
   */
  public static XrPrunePlan ofDeletion(
      List<ManagedChild> children, boolean wasSeen, PruneGuard guard, HoldReview review) {
    XrPrunePlan plan = empty();
    String cause = "the XR was deleted" + (wasSeen ? "" : " while no controller was watching");
    for (ManagedChild child : children) {
      if (child.deletion() == Policies.Deletion.ORPHAN) {
        plan.toRelease.add(new Removal(child, cause + ", and an object in it was released"));
      } else if (!wasSeen && (child.isNamespace() || guard.guards(child, Optional.empty()))) {
        plan.judge(child, cause, cause, review);
      } else {
        plan.toDelete.add(new Removal(child, cause));
      }
    }
    return plan.settled();
  }

  private static XrPrunePlan empty() {
    return new XrPrunePlan(
        new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
  }

  private XrPrunePlan settled() {
    releaseNamespacesOfReleased();
    keepWhatWouldTakeAHeldObjectAlong();
    holds.removeIf(hold -> kept.stream().noneMatch(child -> child.ref().equals(hold.object())));
    return new XrPrunePlan(
        List.copyOf(toDelete), List.copyOf(toRelease), List.copyOf(kept), List.copyOf(holds));
  }

  public boolean removesAny() {
    return !toDelete.isEmpty() || !toRelease.isEmpty();
  }

  private void review(ManagedChild child, String leftOut, HoldReview review) {
    String cause =
        leftOut
            + (review.editedFrom(child).isPresent()
                ? " since an edit of the Composition"
                : review.indirectCause(child));
    judge(child, leftOut, cause, review);
  }

  private void judge(ManagedChild child, String leftOut, String cause, HoldReview review) {
    switch (review.judge(child, Hold.Reason.PRUNE, cause)) {
      case Verdict.Held(var hold) -> {
        holds.add(hold);
        kept.add(child);
      }
      case Verdict.Approved(var hold) -> {
        holds.add(hold);
        toDelete.add(new Removal(child, hold.cause() + ", and that was approved"));
      }
      case Verdict.Released() ->
          toRelease.add(new Removal(child.asOrphan(), leftOut + ", and it was asked to be kept"));
    }
  }

  /** A Namespace goes first, since afterwards nothing would say why it must stay. */
  private void releaseNamespacesOfReleased() {
    var unwanted = new ArrayList<>(kept);
    toDelete.forEach(removal -> unwanted.add(removal.child()));
    for (ManagedChild namespace : unwanted) {
      if (namespace.isNamespace()
          && toRelease.stream()
              .anyMatch(
                  removal -> removal.child().ref().namespace().equals(namespace.ref().name()))) {
        kept.remove(namespace);
        toDelete.removeIf(removal -> removal.child().equals(namespace));
        toRelease.addFirst(
            new Removal(namespace.asOrphan(), "an object in it was asked to be kept"));
      }
    }
  }

  private void keepWhatWouldTakeAHeldObjectAlong() {
    for (int next = 0; next < kept.size(); next++) {
      ManagedChild held = kept.get(next);
      List<Removal> carriers =
          toDelete.stream().filter(removal -> removal.child().takesAlong(held)).toList();
      toDelete.removeAll(carriers);
      carriers.forEach(removal -> kept.add(removal.child()));
    }
  }
}
