package dev.jackdaw.controller.graph;

import dev.jackdaw.controller.apply.ChildRemover;
import dev.jackdaw.controller.apply.Concurrently;
import dev.jackdaw.controller.apply.PatchWriter;
import dev.jackdaw.controller.apply.ReferenceSnapshot;
import dev.jackdaw.controller.apply.ResourceManager;
import dev.jackdaw.controller.queue.RequeuePolicy;
import dev.jackdaw.core.child.Contribution;
import dev.jackdaw.core.child.PatchManagers;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.plan.StepResult;
import dev.jackdaw.core.prune.Replay;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.rest.ApiException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/** The means of one reconcile to act as one service account. */
record GraphSession(
    GraphClient graph,
    PatchWriter patches,
    GraphObjects objects,
    ChildRemover remover,
    RequeuePolicy requeue) {
  ResourceManager resources() {
    return patches.resources();
  }

  /** The cluster as the account may read it. A Graph's author must not learn more by a replay. */
  Replay.View view() {
    var reads = new ReferenceSnapshot(resources(), requeue, /* skipsOversized= */ false);
    return new Replay.View() {
      @Override
      public Optional<ObjectNode> child(ObjectRef ref) {
        return ApiException.unless(e -> !e.isOutage(), () -> resources().reader().own(ref))
            .flatMap(found -> found);
      }

      @Override
      public StepResult read(Step step) {
        return reads.read(step);
      }
    };
  }

  /**
   * Tries each, so that one refusal does not keep the others, and then throws the first failure.
   *
   * @param successors the patches that are still wanted
   */
  void release(List<Contribution> contributions, List<Step.Patch> successors) {
    PatchManagers managers = graph.patchManagers();
    Map<ObjectRef.Identity, List<Step.Patch>> byTarget =
        successors.stream().collect(Collectors.groupingBy(patch -> patch.ref().identity()));
    Set<Contribution> released = ConcurrentHashMap.newKeySet();
    try {
      Concurrently.map(
          contributions,
          retired -> {
            for (Step.Patch next : byTarget.getOrDefault(retired.target(), List.of())) {
              if (patches.handOver(retired, next, managers.contributionOf(next))) {
                return false;
              }
            }
            patches.release(retired);
            return released.add(retired);
          });
    } finally {
      graph.noteInventory(graph.inventory().without(released));
    }
  }
}
