package dev.jackdaw.controller.graph;

import dev.jackdaw.controller.queue.RequeuePolicy;
import dev.jackdaw.core.child.AcceptedSpec;
import dev.jackdaw.core.child.GraphInventory;
import dev.jackdaw.core.definition.AccountFields;
import dev.jackdaw.core.definition.GraphCompiler;
import dev.jackdaw.core.graph.DeletionAnnotation;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.plan.PruneCandidates;
import dev.jackdaw.core.prune.PrunePlan.Removal;
import dev.jackdaw.core.prune.Replay;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.status.GraphReport;
import dev.jackdaw.kube.rest.ApiException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Deletes a terminating Graph's objects, releases its patches, and then removes its finalizer. It
 * works from the status and the objects' own marks, so a spec that does not compile cannot stop it.
 *
 * @param nodes those of the spec that runs, or none
 * @param replays gives what that spec would render now
 * @param sessions gives the means to act as an account, by its name
 * @param orphans whether the Graph was deleted with {@code --cascade=orphan}
 */
record GraphFinalizer(
    GraphClient graph,
    List<Node> nodes,
    Function<Replay.View, Optional<Replay>> replays,
    Function<String, GraphSession> sessions,
    RequeuePolicy requeue,
    GraphRecorder recorder,
    boolean orphans) {
  /** Empty once the finalizer is off. */
  Optional<GraphReport> run() {
    List<String> accounts =
        Stream.of(
                graph.appliedAccount(),
                AcceptedSpec.restoredIn(graph.object())
                    .map(GraphCompiler::accountOf)
                    .filter(AccountFields::isName),
                Optional.of(GraphCompiler.accountOf(graph.object())))
            .flatMap(Optional::stream)
            .distinct()
            .toList();
    var refusals = new ArrayList<ApiException>();
    for (String account : accounts) {
      try {
        return removeAll(sessions.apply(account));
      } catch (ApiException e) {
        if (!e.isForbidden()) {
          return failed(e);
        }
        refusals.add(e);
      }
    }
    // A webhook that denies a deletion means it, and is waited for.
    if (refusals.stream().anyMatch(ApiException::isDenial)
        || (!orphans && !cannotRegainRights(accounts))) {
      return failed(refusals.getFirst());
    }
    if (!graph.inventory().equals(GraphInventory.EMPTY)) {
      recorder.announceAbandoned(graph, refusals.getFirst().getMessage());
    }
    graph.removeFinalizer();
    return Optional.empty();
  }

  private Optional<GraphReport> removeAll(GraphSession session) {
    Set<GroupKind> kindsMade =
        GraphCompiler.kindsMadeBy(graph.object()).stream()
            .map(ApiKind::groupKind)
            .collect(Collectors.toSet());
    List<ManagedChild> found = session.objects().find(kindsMade, Set.of());
    PruneCandidates candidates = PruneCandidates.all(withOrphans(found, session), nodes);
    String cause = orphans ? "its Graph is deleted with --cascade=orphan" : "its Graph is deleted";
    Map<ObjectRef.Identity, Integer> waves = graph.inventory().deletionWaves();
    List<ManagedChild> lingering =
        session
            .objects()
            .remove(
                session.remover(),
                candidates.toRelease().stream().map(child -> new Removal(child, cause)).toList(),
                candidates.toDelete().stream().map(child -> new Removal(child, cause)).toList(),
                child -> waves.getOrDefault(child.ref().identity(), Integer.MAX_VALUE));
    if (!lingering.isEmpty()) {
      return Optional.of(GraphReport.deleting(lingering));
    }
    if (!orphans) {
      session.release(graph.inventory().contributions(), List.of());
    }
    graph.removeFinalizer();
    return Optional.empty();
  }

  /** The Graph may have been deleted before its last edit was applied, or even compiled. */
  private List<ManagedChild> withOrphans(List<ManagedChild> found, GraphSession session) {
    Set<String> keeping = GraphCompiler.orphansIn(graph.object());
    List<ManagedChild> marked =
        found.stream()
            .map(
                child ->
                    orphans || keeping.contains(child.nodeId()) || holdsTheGraph(child)
                        ? child.asOrphan()
                        : child)
            .toList();
    boolean isComputed =
        !marked.stream().allMatch(ManagedChild::isOrphan)
            && nodes.stream().map(DeletionAnnotation::computedIn).anyMatch(Optional::isPresent);
    return isComputed
        ? replays.apply(session.view()).map(now -> now.withComputedPolicies(marked)).orElse(marked)
        : marked;
  }

  /** That Namespace and the Graph would each wait for the other to go. */
  private boolean holdsTheGraph(ManagedChild child) {
    return child.isNamespace() && child.ref().name().equals(graph.ref().namespace());
  }

  /**
   * Waiting would then hang for ever, and the controller's own rights are not a tenant's to use.
   */
  private boolean cannotRegainRights(List<String> accounts) {
    return recorder.isNamespaceTerminating(graph.ref())
        || accounts.stream().noneMatch(this::isUsable);
  }

  private boolean isUsable(String account) {
    return ApiException.unlessForbidden(
        () -> {
          sessions.apply(account).resources().identity().confirmAfresh();
          return true;
        },
        _ -> false);
  }

  private Optional<GraphReport> failed(ApiException e) {
    return Optional.of(
        GraphReport.failed(
            GraphReport.Failure.DELETE, "deletion blocked: " + requeue.explainUnlessConflict(e)));
  }
}
