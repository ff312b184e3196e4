package dev.jackdaw.core.prune;

import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.plan.PruneCandidates;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What happens to the children that a plan no longer wants. A child in neither list is left alone.
 *
 * @param toRelease in the order to release them
 * @param holds both the pending holds and the approved ones
 * @param requested the UIDs of guarded objects whose deletion an edit of the spec requested
 * @param unsettled the resources with a guarded object that could not be judged
 */
public record PrunePlan(
    List<Removal> toDelete,
    List<Removal> toRelease,
    List<Hold> holds,
    Set<String> requested,
    Set<String> unsettled) {

  /** A child to delete or release, with the reason as text for the user. */
  public record Removal(ManagedChild child, String cause) {}

  /**
   * The inputs of the decision.
   *
   * @param isRetained whether a child is kept because a rollback may need it again
   */
  public record Rules(
      PruneGuard guard,
      GuardedInputs inputs,
      String instanceUid,
      Intent intent,
      HoldReview review,
      Predicate<ManagedChild> isRetained) {}

  public static PrunePlan of(Plan plan, List<ManagedChild> children, Rules rules) {
    return new PrunePlanner(plan, children, rules).plan();
  }

  /** The plan if every deletion is approved. */
  public static PrunePlan unguarded(Plan plan, List<ManagedChild> children) {
    PruneCandidates free = plan.pruneCandidates(children);
    return new PrunePlan(
        free.toDelete().stream().map(child -> new Removal(child, "")).toList(),
        free.toRelease().stream().map(child -> new Removal(child, "")).toList(),
        List.of(),
        Set.of(),
        Set.of());
  }

  /**
   * Higher waves are deleted first, and each waits for the one before. Nothing can depend on a
   * resource that has left the definition, so its objects come before all others.
   */
  public static long waveOf(ManagedChild child, Plan plan) {
    return child.wave() + (plan.node(child.nodeId()).isPresent() ? 0L : Integer.MAX_VALUE);
  }

  public Stream<Removal> removals() {
    return Stream.concat(toRelease.stream(), toDelete.stream());
  }

  /** What is left to record once every removal has been made. */
  public PrunePlan carriedOut() {
    Set<String> gone = removals().map(removal -> removal.child().uid()).collect(Collectors.toSet());
    return new PrunePlan(
        List.of(),
        List.of(),
        holds.stream().filter(hold -> !gone.contains(hold.uid())).toList(),
        requested.stream().filter(uid -> !gone.contains(uid)).collect(Collectors.toSet()),
        unsettled);
  }
}
