package dev.jackdaw.controller.graph;

import dev.jackdaw.core.child.ChildGuard;
import dev.jackdaw.core.child.GraphInventory;
import dev.jackdaw.core.graph.RecordAnnotations;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.core.prune.PrunePlan;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.status.GraphReport;
import dev.jackdaw.kube.rest.ApiException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Removes the objects and releases the patches that a Graph no longer wants. */
final class GraphPruner {
  private final GraphSession session;
  private final GraphClient graph;
  private final Map<GraphReport.Failure, String> failures =
      new EnumMap<>(GraphReport.Failure.class);
  private boolean hasUnblockedOthers;

  GraphPruner(GraphSession session) {
    this.session = session;
    this.graph = session.graph();
  }

  /** Returns what went wrong. */
  Map<GraphReport.Failure, String> run(Plan plan, ChildGuard guard) {
    try {
      prune(plan, guard);
    } catch (ApiException e) {
      failures.put(
          GraphReport.Failure.PRUNE, "cannot prune: " + session.requeue().explainUnlessConflict(e));
    }
    try {
      session.release(graph.inventory().retiredBy(plan, graph.patchManagers()), plan.patches());
    } catch (ApiException e) {
      failures.put(
          GraphReport.Failure.RELEASE,
          "cannot release a patch: " + session.requeue().explainUnlessConflict(e));
    }
    GraphInventory left = graph.inventory().inOrderOf(plan.graph());
    graph.noteInventory(left);
    session
        .resources()
        .rememberOnly(
            left.objects().stream()
                .map(GraphInventory.Entry::identity)
                .collect(Collectors.toSet()));
    session.patches().cache().keepOnly(left.contributions());
    return failures;
  }

  /** Whether an object went that others may have waited for. Our own deletions raise no event. */
  boolean hasUnblockedOthers() {
    return hasUnblockedOthers;
  }

  private void prune(Plan plan, ChildGuard guard) {
    Set<GroupKind> kindsMade =
        plan.graph().nodes().stream()
            .filter(node -> node.form().isWritten() && !node.hasComputedKind())
            .map(node -> node.type().kind().groupKind())
            .collect(Collectors.toSet());
    PrunePlan pruning =
        guard.prunePlan(plan, session.objects().find(kindsMade, plan.wanted()), _ -> false);
    int before = graph.inventory().objects().size();
    boolean isDone = false;
    try {
      isDone =
          session
              .objects()
              .remove(
                  session.remover(),
                  pruning.toRelease(),
                  pruning.toDelete(),
                  child -> PrunePlan.waveOf(child, plan))
              .isEmpty();
    } catch (ApiException e) {
      failures.put(
          GraphReport.Failure.PRUNE, "cannot prune: " + session.requeue().explainUnlessConflict(e));
    }
    List<GraphInventory.Entry> left = graph.inventory().objects();
    hasUnblockedOthers =
        left.size() < before
            && !left.stream().map(GraphInventory.Entry::identity).allMatch(plan.wanted()::contains);
    // An approval stays on record until its object has gone.
    Holds holds = Holds.of((isDone ? pruning.carriedOut() : pruning).holds());
    graph.annotate(
        Map.of(
            RecordAnnotations.HOLD_ROUND,
            holds.nextRound(graph.metadata()),
            RecordAnnotations.HELD,
            holds.toAnnotation()));
  }
}
