package dev.jackdaw.core.revision;

import dev.jackdaw.core.revision.Rollout.Batch;
import dev.jackdaw.core.revision.Rollout.ObservedSpec;
import dev.jackdaw.core.revision.Rollout.Phase;
import dev.jackdaw.core.revision.Rollout.RevisionNumbers;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.LongPredicate;

/**
 * Decides where a rollout is headed, from the spec and from requests.
 *
 * @param isStaged whether the definition has {@code spec.rollout}, or may have had before a refused
 *     edit
 * @param accepted empty if the spec is refused, and so changes nothing
 * @param isUsable whether a revision exists and compiles
 */
public record TargetResolver(
    boolean isStaged, Optional<ObservedSpec> accepted, LongPredicate isUsable, Instant now) {
  /** Empty once nothing is left to hold instances back from the newest revision. */
  public Optional<Rollout> resolve(Rollout rollout, Optional<RolloutRequest> request) {
    // Apply the request after the spec, since a user who undoes an edit made it first.
    Optional<Rollout> followed = follow(rollout);
    return switch (request.orElse(null)) {
      case null -> followed;
      case RolloutRequest.Pause() -> followed.map(current -> isStaged ? pause(current) : current);
      case RolloutRequest.Resume() ->
          isStaged ? followed.map(this::resume).flatMap(this::follow) : Optional.empty();
      case RolloutRequest.Undo(var revision) when isUsable.test(revision) ->
          undo(followed.map(this::caughtUp).orElseGet(() -> unstaged(rollout)), revision);
      case RolloutRequest.Undo _ -> followed;
    };
  }

  /** A failed revision, or one that was undone, is not tried again until there is a newer one. */
  private Optional<Rollout> follow(Rollout rollout) {
    if (accepted.isEmpty() || accepted.get().equals(rollout.observed())) {
      return Optional.of(rollout);
    }
    long latest = rollout.observed().latest();
    boolean isUnderWay = rollout.phase().isUnderWay();
    boolean isRejected = (isUnderWay ? rollout.target() : rollout.stable()) != latest;
    if (isRejected && accepted.get().latest() == latest) {
      return Optional.of(caughtUp(rollout)); // The spec has the same hash as before.
    }
    if (!isStaged) {
      return Optional.empty();
    }
    boolean wouldMoveBatch = rollout.paused() && !rollout.batch().members().isEmpty();
    return Optional.of(
        wouldMoveBatch ? rollout : retarget(rollout.with(accepted.get()), accepted.get().latest()));
  }

  private Rollout caughtUp(Rollout rollout) {
    return accepted.map(rollout::with).orElse(rollout);
  }

  private Rollout unstaged(Rollout dropped) {
    return accepted.map(spec -> Rollout.restingOn(spec.latest()).with(spec)).orElse(dropped);
  }

  private static Rollout pause(Rollout rollout) {
    Phase phase = rollout.phase() == Phase.PROGRESSING ? Phase.PAUSED : rollout.phase();
    return rollout.withPaused(true).with(phase, rollout.batch(), rollout.failures());
  }

  private Rollout resume(Rollout rollout) {
    // What was turned back is tried again only if no newer revision has come since.
    long latest = rollout.observed().latest();
    boolean goesToLatest =
        rollout.phase() == Phase.COMPLETE
            || (!rollout.phase().isUnderWay() && latest != rollout.stable());
    long target = goesToLatest ? latest : rollout.target();
    Rollout freed = rollout.withPaused(false).awaiting(0);
    return isUsable.test(target) ? retarget(freed, target) : freed;
  }

  private Optional<Rollout> undo(Rollout rollout, long revision) {
    if (isStaged) {
      // The undo itself goes ahead, and a pause still holds the next revision.
      return Optional.of(
          retarget(rollout.withPaused(false), revision).withPaused(rollout.paused()));
    }
    long latest = rollout.observed().latest();
    if (revision == latest) {
      return Optional.empty();
    }
    return Optional.of(
        rollout
            .with(new RevisionNumbers(rollout.stable(), revision, latest))
            .with(Phase.ROLLING_BACK, Batch.NONE.restarted(now), List.of()));
  }

  /** The batch stays, so that what a bad revision broke is the first to get the next one. */
  private Rollout retarget(Rollout from, long target) {
    Rollout rollout = target == from.target() ? from : from.awaiting(0);
    Batch batch = new Batch(rollout.batch().members(), now, false);
    if (target == rollout.stable()) {
      return rollout.phase().isUnderWay()
          ? rollout.with(Phase.ROLLING_BACK, batch, rollout.failures())
          : rollout;
    }
    if (rollout.phase() == Phase.PROGRESSING && target == rollout.target()) {
      return rollout;
    }
    return rollout
        .with(new RevisionNumbers(rollout.numbers().previous(), rollout.stable(), target))
        .with(rollout.paused() ? Phase.PAUSED : Phase.PROGRESSING, batch, List.of());
  }
}
