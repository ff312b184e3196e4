package dev.jackdaw.authoring.diff;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.plan.Outcome;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.plan.PruneCandidates;
import dev.jackdaw.core.prune.Hold;
import dev.jackdaw.core.prune.HoldReview.Verdict;
import dev.jackdaw.core.prune.PrunePlan;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.simulate.Simulation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Which of one instance's children would be deleted, released or held for approval. */
record PruneDiff(Api api, Baseline.Snapshot snapshot, ChangeLog log) {
  private static final String LATER =
      "once nothing waits, unless what waits now turns out to want it";

  /** If it {@code isHeld}, the instance is itself a child whose deletion waits for approval. */
  void ofDeletedInstance(boolean isHeld) {
    List<ManagedChild> members = snapshot.members();
    PruneCandidates all =
        PruneCandidates.all(
            snapshot.plan().map(plan -> plan.withComputedPolicies(members)).orElse(members),
            api.graph().nodes());
    all.toDelete().forEach(member -> delete(member, "its instance is deleted"));
    all.toRelease().forEach(member -> log.add(Action.RELEASE, member, "its instance is deleted"));
    unknownObjects().forEach(node -> removeUnknown(node, false));
    if (isHeld) {
      String reason = "it goes with its instance, once that is approved";
      log.changes.replaceAll(
          change ->
              change.what().action() == Action.DELETE
                  ? change.as(Action.HOLD_DELETE, reason)
                  : change);
      log.children.replaceAll(child -> child.asDeletion(true));
    }
  }

  void ofReconcile(Simulation simulation, GuardForecast guard) {
    Plan plan = simulation.plan();
    PrunePlan pruning = simulation.pruning();
    addRemovals(pruning, plan, guard);
    var judged = new HashSet<ObjectRef>();
    pruning.removals().forEach(removal -> judged.add(removal.child().ref()));
    List<ManagedChild> remaining =
        simulation.children().stream().filter(member -> !isTerminating(member)).toList();
    for (Hold hold : pruning.holds()) {
      if (hold.reason() == Hold.Reason.PRUNE && !hold.isApproved()) {
        remaining.stream()
            .filter(member -> Metadata.of(member.object()).uid().equals(hold.uid()))
            .filter(member -> judged.add(member.ref()))
            .forEach(member -> hold(member, hold, guard));
      }
    }
    addLaterRemovals(
        plan.withComputedPolicies(remaining),
        member -> !judged.contains(member.ref()) && isUnwanted(plan, member),
        guard);
    addUnknownRemovals(plan, guard);
  }

  private void addRemovals(PrunePlan pruning, Plan plan, GuardForecast guard) {
    long stuckWave =
        pruning.toDelete().stream()
            .map(PrunePlan.Removal::child)
            .filter(PruneDiff::isTerminating)
            .mapToLong(member -> PrunePlan.waveOf(member, plan))
            .max()
            .orElse(0);
    for (PrunePlan.Removal removal : pruning.toDelete()) {
      ManagedChild member = removal.child();
      var reasons = new ArrayList<String>();
      if (guard.guard().guards(member)) {
        reasons.add(removal.cause());
      }
      if (PrunePlan.waveOf(member, plan) < stuckWave) {
        reasons.add("once the objects that are being deleted have gone");
      }
      if (!isTerminating(member)) {
        delete(member, String.join("; ", reasons));
      }
    }
    for (PrunePlan.Removal removal : pruning.toRelease()) {
      if (!isTerminating(removal.child())) {
        log.add(Action.RELEASE, removal.child(), "");
      }
    }
  }

  /** The controller keeps these unwanted children while other resources are undecided. */
  private void addLaterRemovals(
      List<ManagedChild> children, Predicate<ManagedChild> isUnwanted, GuardForecast guard) {
    // An Orphan that is still wanted keeps its Namespace too.
    PruneCandidates candidates = PruneCandidates.all(children, api.graph().nodes());
    for (ManagedChild member : candidates.toDelete().stream().filter(isUnwanted).toList()) {
      switch (guard.ofLaterDeletion(member).orElse(null)) {
        case Verdict.Released _ -> log.add(Action.RELEASE, member, LATER);
        case Verdict.Held(var hold) -> hold(member, hold, guard);
        case null, default -> delete(member, LATER);
      }
    }
    candidates.toRelease().stream()
        .filter(isUnwanted)
        .forEach(member -> log.add(Action.RELEASE, member, LATER));
  }

  /** A resource that waits may already be known to want another name. */
  private static boolean isUnwanted(Plan plan, ManagedChild member) {
    if (plan.wanted().contains(member.ref().identity())) {
      return false;
    }
    return plan.isDecided(member.nodeId())
        || (!(plan.outcome(member.nodeId()) instanceof Outcome.Failed)
            && PartialRender.nameIn(plan, member.nodeId())
                .filter(name -> !name.contains("${") && !name.equals(member.ref().name()))
                .isPresent());
  }

  private void addUnknownRemovals(Plan plan, GuardForecast guard) {
    for (Node node : unknownObjects()) {
      Optional<String> oldName = PartialRender.nameIn(snapshot.plan().orElseThrow(), node.id());
      if (!PartialRender.nameIn(plan, node.id()).equals(oldName)) {
        Verdict verdict = guard.ofUnnamedDeletion(node).orElse(null);
        if (removeUnknown(node, verdict instanceof Verdict.Released) == Action.DELETE
            && verdict instanceof Verdict.Held(var hold)) {
          guard.holdLast(hold, log);
        }
      }
    }
  }

  /**
   * With no cluster, the object of a waiting resource is unknown, but its removal must be listed.
   */
  private List<Node> unknownObjects() {
    if (snapshot.isComplete()) {
      return List.of();
    }
    Plan old = snapshot.plan().orElseThrow();
    return old.graph().nodes().stream()
        .filter(node -> node.form().isWritten() && !old.outcome(node.id()).isDecided())
        .toList();
  }

  private Action removeUnknown(Node node, boolean isReleased) {
    boolean isKept = isReleased || node.policies().deletion() == Policies.Deletion.ORPHAN;
    Action action = isKept ? Action.RELEASE : Action.DELETE;
    log.add(action, node, "if it has been created", List.of());
    return action;
  }

  private void hold(ManagedChild member, Hold hold, GuardForecast guard) {
    if (!guard.notesAsHeldAlready(hold, log)) {
      delete(member, "");
      guard.holdLast(hold, log);
      log.children.add(log.children.removeLast().asDeletion(true));
    }
  }

  private void delete(ManagedChild member, String reason) {
    log.add(Action.DELETE, member, reason);
    log.children.add(new Transition(member.ref(), Optional.of(member.object()), Optional.empty()));
  }

  private static boolean isTerminating(ManagedChild member) {
    return Metadata.of(member.object()).isTerminating();
  }
}
