package dev.jackdaw.core.revision;

import static java.util.stream.Collectors.toSet;

import dev.jackdaw.core.definition.RolloutPolicy;
import dev.jackdaw.core.revision.Rollout.Batch;
import dev.jackdaw.core.revision.Rollout.BatchMember;
import dev.jackdaw.core.revision.Rollout.Failure;
import dev.jackdaw.core.revision.Rollout.Phase;
import dev.jackdaw.core.revision.Rollout.RevisionNumbers;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Judges the current batch and picks the next. One call advances a rollout by at most one step. */
public record BatchPlanner(
    RolloutPolicy policy,
    RevisionHistory history,
    InstanceList instanceList,
    LongPredicate isUsable,
    Instant now) {
  private static final int MOST_FAILURES = 100;

  /** A failure may pass at once, as when a Deployment is a moment ahead of its service account. */
  private static final Duration FAILURE_GRACE = Duration.ofSeconds(5);

  public Rollout advance(Rollout stored) {
    Rollout rollout =
        RolloutBlocker.ofRestore(stored, history, instanceList).isPresent()
            ? stored
            : stored.awaiting(0);
    if (blockerOf(rollout).isPresent()) {
      // An undo during a pause keeps its phase, or it would look as if a user had paused it.
      return rollout.paused() ? rollout : rollout.with(Phase.PAUSED, rollout.batch(), List.of());
    }
    if (hasWaited(rollout) && isUsable.test(rollout.target())) {
      return rollout.with(Phase.PROGRESSING, rollout.batch().restarted(now), List.of());
    }
    return switch (rollout.phase()) {
      case PROGRESSING -> progress(rollout);
      case ROLLING_BACK ->
          isRolledBack(rollout)
              ? rollout.with(Phase.ROLLED_BACK, Batch.NONE, rollout.failures())
              : rollout;
      case PAUSED, ROLLED_BACK, COMPLETE -> rollout;
    };
  }

  /** Time spent blocked does not count towards a batch's deadline. */
  private boolean hasWaited(Rollout rollout) {
    return rollout.isWaiting()
        || (rollout.paused()
            && rollout.phase() == Phase.PROGRESSING
            && RolloutBlocker.isReportedOn(history.definition()));
  }

  /** Empty unless the rollout would otherwise be going on. */
  public Optional<RolloutBlocker> blockerOf(Rollout rollout) {
    return rollout.phase() == Phase.PROGRESSING || rollout.isWaiting()
        ? RolloutBlocker.ofRestore(rollout, history, instanceList)
            .or(() -> RolloutBlocker.ofHolds(rollout, history, instanceList))
        : Optional.empty();
  }

  /** When the rollout needs another look, though no instance has changed. */
  public Optional<Instant> nextLookAt(Rollout rollout) {
    Stream<Instant> graceEnds =
        batchMembers(rollout, BatchMember::wasReady)
            .flatMap(one -> endOfGrace(one, rollout).stream())
            .filter(now::isBefore);
    return deadlineOf(rollout)
        .flatMap(end -> Stream.concat(Stream.of(end), graceEnds).min(Comparator.naturalOrder()));
  }

  /**
   * When a child's failure will have lasted long enough to fail the batch. Empty if the failure
   * began on another revision or before the batch, since this attempt may yet cure it.
   */
  private static Optional<Instant> endOfGrace(InstanceSummary instance, Rollout rollout) {
    return instance
        .childFailure()
        .filter(
            onset -> instance.hasTried(rollout.target()) && onset.revision() == rollout.target())
        .map(FailureOnset::time)
        .filter(time -> !time.isBefore(rollout.batch().startedAt()))
        .map(time -> time.plus(FAILURE_GRACE));
  }

  /** Empty once it has passed. */
  private Optional<Instant> deadlineOf(Rollout rollout) {
    boolean waits = rollout.phase() == Phase.PROGRESSING || rollout.phase() == Phase.ROLLING_BACK;
    Instant start =
        Collections.max(List.of(rollout.batch().startedAt(), instanceList.watchedSince()));
    Instant end = start.plus(policy.deadline());
    return waits && end.isAfter(now) ? Optional.of(end) : Optional.empty();
  }

  private Rollout progress(Rollout rollout) {
    long target = rollout.target();
    List<InstanceSummary> failing =
        batchMembers(rollout, BatchMember::wasReady)
            .filter(one -> !one.hasTried(target) || !one.isReady())
            .toList();
    boolean allTried = batchMembers(rollout, _ -> true).allMatch(one -> one.hasTried(target));
    if (deadlineOf(rollout).isPresent() && !(failing.isEmpty() && allTried)) {
      List<InstanceSummary> failed =
          failing.stream()
              .filter(one -> endOfGrace(one, rollout).filter(end -> !end.isAfter(now)).isPresent())
              .toList();
      return failed.isEmpty() ? rollout : fail(rollout, failed, /* isEarly= */ true);
    }
    if (!failing.isEmpty()) {
      return fail(rollout, failing, /* isEarly= */ false);
    }
    Batch next = nextBatch(rollout);
    return next.members().isEmpty()
        ? rollout
            .with(new RevisionNumbers(rollout.stable(), target, target))
            .with(Phase.COMPLETE, Batch.NONE, List.of())
        : rollout.with(Phase.PROGRESSING, next, List.of());
  }

  private Rollout fail(Rollout rollout, List<InstanceSummary> failing, boolean isEarly) {
    List<Failure> failures =
        failing.stream()
            .limit(MOST_FAILURES)
            .map(one -> new Failure(one.name(), whyFailing(one, rollout.target()), isEarly))
            .toList();
    return rollout.with(
        policy.rollsBack() && isUsable.test(rollout.stable()) ? Phase.ROLLING_BACK : Phase.PAUSED,
        rollout.batch().restarted(now),
        failures);
  }

  private static String whyFailing(InstanceSummary instance, long target) {
    return instance.hasTried(target) && instance.whyNotReady().isPresent()
        ? instance.whyNotReady().get()
        : "it has not finished a reconcile on revision " + target;
  }

  /**
   * Continues in name order, and then wraps around for the instances that were missed, such as new
   * ones. After the first wrap it takes only Ready instances, since an instance that cannot be
   * written to would be picked for ever.
   */
  private Batch nextBatch(Rollout rollout) {
    List<BatchMember> out = rollout.batch().members();
    String last = out.isEmpty() ? "" : out.getLast().name();
    List<InstanceSummary> movable = instanceList.movable();
    List<InstanceSummary> unmoved =
        movable.stream()
            .filter(one -> !one.running().equals(Optional.of(rollout.target())))
            .toList();
    List<InstanceSummary> ahead =
        unmoved.stream().filter(one -> one.name().compareTo(last) > 0).toList();
    boolean hasWrapped = rollout.batch().hasWrapped();
    Stream<InstanceSummary> due =
        ahead.isEmpty()
            ? unmoved.stream().filter(one -> !hasWrapped || one.isReady())
            : ahead.stream();
    return new Batch(
        due.limit(policy.batchOf(movable.size()))
            .map(one -> new BatchMember(one.name(), one.wasLastReady()))
            .toList(),
        now,
        hasWrapped || ahead.isEmpty());
  }

  /**
   * Many instances may take longer than the deadline, so after it the Ready ones are still awaited.
   */
  private boolean isRolledBack(Rollout rollout) {
    List<InstanceSummary> away =
        instanceList.movable().stream().filter(one -> !one.hasTried(rollout.stable())).toList();
    return deadlineOf(rollout).isPresent()
        ? away.isEmpty()
            && batchMembers(rollout, BatchMember::wasReady).allMatch(InstanceSummary::isReady)
        : away.stream().noneMatch(InstanceSummary::isReady);
  }

  /** Leaves out the instances that have since been deleted, pinned or suspended. */
  private Stream<InstanceSummary> batchMembers(Rollout rollout, Predicate<BatchMember> test) {
    Set<String> names =
        rollout.batch().members().stream().filter(test).map(BatchMember::name).collect(toSet());
    return instanceList.movable().stream().filter(one -> names.contains(one.name()));
  }
}
