package dev.jackdaw.core.prune;

import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.ManagedChild;
import java.util.Optional;

/**
 * Decides whether something that needs approval has it.
 *
 * @param revision identifies what the owner runs: its definition's spec hash, or the name of its
 *     CompositionRevision
 * @param basis the basis recorded on the owner, which names the revision that it last settled on
 * @param earlier the holds recorded on the owner, which keep their original causes
 * @param round the owner's {@link Holds#roundOf}
 */
public record HoldReview(
    String revision, Optional<PruneBasis> basis, Approvals approvals, Holds earlier, long round) {

  public static HoldReview of(
      Metadata owner, String revision, Optional<PruneBasis> basis, Approvals approvals) {
    return new HoldReview(revision, basis, approvals, Holds.on(owner), Holds.roundOf(owner));
  }

  /** The revision under which the child was last judged, if it is known and not the current one. */
  public Optional<String> editedFrom(ManagedChild child) {
    return basis
        .map(known -> known.revisionOf(child.nodeId()))
        .filter(from -> !from.equals(revision));
  }

  /** What becomes of the object. */
  public sealed interface Verdict {
    record Held(Hold hold) implements Verdict {}

    /** The hold stays recorded for as long as something else delays the deletion. */
    record Approved(Hold hold) implements Verdict {}

    record Released() implements Verdict {}
  }

  /** The end of a sentence that explains why the deletion does not count as requested. */
  public String indirectCause(ManagedChild child) {
    return editedFrom(child).isPresent()
        ? " since an edit of the definition"
        : ", which no edit of the spec is known to have asked for";
  }

  /** If it is both approved and released, the object is kept. */
  public Verdict judge(ManagedChild child, Hold.Reason reason, String cause) {
    String uid = child.uid();
    Optional<Hold> before = earlier.find(uid, reason);
    boolean followsEdits = reason == Hold.Reason.PRUNE || reason == Hold.Reason.REPLACE;
    Optional<String> edit =
        followsEdits
            ? editedFrom(child).map(from -> Approvals.editFor(child.nodeId(), from, revision))
            : Optional.empty();
    var hold =
        new Hold(
            child.ref(),
            uid,
            child.nodeId(),
            reason,
            before.map(Hold::cause).orElse(cause),
            before
                .map(Hold::token)
                .orElseGet(() -> Approvals.tokenFor(uid, reason, revision, round)),
            before.map(Hold::edit).orElse(edit),
            false);
    if (approvals.releases(hold)) {
      return new Verdict.Released();
    }
    return approvals.approves(hold)
        ? new Verdict.Approved(hold.approved())
        : new Verdict.Held(hold);
  }
}
