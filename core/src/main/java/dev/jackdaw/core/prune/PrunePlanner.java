package dev.jackdaw.core.prune;

import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.plan.Outcome;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.plan.PruneCandidates;
import dev.jackdaw.core.plan.UnwantedChild;
import dev.jackdaw.core.prune.HoldReview.Verdict;
import dev.jackdaw.core.prune.PrunePlan.Removal;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Works out one {@link PrunePlan}. */
final class PrunePlanner {
  private final Plan plan;
  private final List<ManagedChild> children;
  private final PrunePlan.Rules rules;
  private final Set<String> dependentsOfMissing;
  private final List<Removal> toDelete = new ArrayList<>();
  private final List<Removal> toRelease = new ArrayList<>();
  private final List<Hold> holds = new ArrayList<>();
  private final Set<String> requested = new HashSet<>();
  private final List<ManagedChild> held = new ArrayList<>();

  PrunePlanner(Plan plan, List<ManagedChild> children, PrunePlan.Rules rules) {
    this.plan = plan;
    this.children = children;
    this.rules = rules;
    dependentsOfMissing = plan.dependentsOfMissing();
  }

  PrunePlan plan() {
    List<UnwantedChild> unwanted = UnwantedChild.among(children, plan);
    var releasable = new HashMap<ObjectRef, ManagedChild>();
    PruneCandidates.of(unwanted.stream().map(UnwantedChild::child).toList(), children, plan)
        .toRelease()
        .forEach(child -> releasable.put(child.ref(), child));
    Set<String> unsettled =
        children.stream()
            .map(ManagedChild::nodeId)
            .filter(rules.inputs().resources()::contains)
            .filter(resource -> !plan.isDecided(resource))
            .collect(Collectors.toCollection(HashSet::new));
    for (UnwantedChild one : unwanted) {
      ManagedChild child = one.child();
      if (one.standing() != UnwantedChild.Standing.UNDECIDED) {
        ObjectRef ref = child.ref();
        decide(releasable.getOrDefault(ref, child), one.standing(), releasable.containsKey(ref));
      } else {
        keepEarlierJudgement(child);
        if (isGuarded(child)) {
          unsettled.add(child.nodeId());
          held.add(child);
        }
      }
    }
    if (plan.graph().isGraphKind()) {
      keepAccessOfHeldGraphs();
    }
    keepOwnersOfHeldObjects();
    // Release a Namespace or CRD first. Once its contents are released, nothing shows that it must
    // stay.
    toRelease.sort(
        Comparator.comparing(
            removal -> !removal.child().isNamespace() && !removal.child().isCrd()));
    return new PrunePlan(
        List.copyOf(toDelete),
        List.copyOf(toRelease),
        List.copyOf(holds),
        Set.copyOf(requested),
        Set.copyOf(unsettled));
  }

  private void decide(ManagedChild child, UnwantedChild.Standing standing, boolean staysInPlace) {
    String cause = whyUnwanted(child);
    if (!staysInPlace && isGuarded(child) && !child.metadata().isTerminating()) {
      if (rules.intent().requestsDeletionOf(child)) {
        requested.add(child.uid());
        cause += ", as the instance's spec asks";
      } else {
        cause +=
            mayAwaitRestore(child)
                ? ", perhaps because an optional reference has not been restored yet"
                : plan.graph().isGraphKind() ? "" : rules.review().indirectCause(child);
        if (!isApproved(child, Hold.Reason.PRUNE, cause)) {
          return;
        }
        cause += ", and that was approved";
      }
    }
    if (standing == UnwantedChild.Standing.SUPERSEDED) {
      // The old object may itself be what keeps its successor from becoming ready.
      String waiting =
          "what resource \"%s\" renders in its place is not ready".formatted(child.nodeId());
      if (!isApproved(child, Hold.Reason.SUPERSEDED, waiting)) {
        return;
      }
      cause += ", and it was let go before its successor was ready";
    } else if (standing == UnwantedChild.Standing.IN_USE || rules.isRetained().test(child)) {
      return;
    }
    (staysInPlace ? toRelease : toDelete).add(new Removal(child, cause));
  }

  private boolean isApproved(ManagedChild child, Hold.Reason reason, String cause) {
    switch (rules.review().judge(child, reason, cause)) {
      case Verdict.Approved(var hold) -> {
        holds.add(hold);
        return true;
      }
      case Verdict.Held(var hold) -> holds.add(hold);
      case Verdict.Released() ->
          toRelease.add(new Removal(child.asOrphan(), cause + ", and it was asked to be kept"));
    }
    held.add(child);
    return false;
  }

  /**
   * We cannot tell now whether the child is wanted, so its earlier holds and request carry over.
   */
  private void keepEarlierJudgement(ManagedChild child) {
    rules.review().earlier().find(child.uid(), Hold.Reason.PRUNE).ifPresent(holds::add);
    rules.review().earlier().find(child.uid(), Hold.Reason.SUPERSEDED).ifPresent(holds::add);
    if (rules.intent().hasRequested(child)) {
      requested.add(child.uid());
    }
  }

  private void keepAccessOfHeldGraphs() {
    Set<ObjectRef.Identity> needed = GraphAccess.neededBy(held, children);
    List<Removal> kept =
        toDelete.stream()
            .filter(removal -> needed.contains(removal.child().ref().identity()))
            .toList();
    toDelete.removeAll(kept);
    kept.forEach(removal -> held.add(removal.child()));
  }

  /**
   * Kubernetes deletes a Namespace's or CRD's objects with it, and an owner's dependents with the
   * owner.
   */
  private void keepOwnersOfHeldObjects() {
    for (int next = 0; next < held.size(); next++) {
      ManagedChild kept = held.get(next);
      List<Removal> carriers =
          toDelete.stream().filter(removal -> removal.child().takesAlong(kept)).toList();
      toDelete.removeAll(carriers);
      carriers.forEach(removal -> held.add(removal.child()));
    }
  }

  /**
   * A child also counts as guarded if deleting it would garbage-collect a wanted, guarded child.
   */
  private boolean isGuarded(ManagedChild child) {
    return rules.guard().guards(child, plan.node(child.nodeId()))
        || mayAwaitRestore(child)
        || children.stream()
            .filter(other -> child.owns(other) && plan.wanted().contains(other.ref().identity()))
            .anyMatch(other -> rules.guard().guards(other, plan.node(other.nodeId())));
  }

  /**
   * A backup returns in any order, so a child that an earlier UID of the instance wrote may be back
   * before the optional reference that it was made for, or before that reference's CRD.
   */
  private boolean mayAwaitRestore(ManagedChild child) {
    String writer = child.metadata().label(ManagedChild.INSTANCE_ID);
    return dependentsOfMissing.contains(child.nodeId())
        && !writer.isEmpty()
        && !writer.equals(rules.instanceUid());
  }

  private String whyUnwanted(ManagedChild child) {
    String resource = "resource \"%s\"".formatted(child.nodeId());
    if (plan.node(child.nodeId()).isEmpty()) {
      return resource
          + (plan.graph().isGraphKind() ? " has left the Graph" : " has left the definition");
    }
    return plan.outcome(child.nodeId()) instanceof Outcome.Excluded
        ? resource + " is left out"
        : resource + " no longer renders it";
  }
}
