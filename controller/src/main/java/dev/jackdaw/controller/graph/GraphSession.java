package dev.jackdaw.controller.graph;

import dev.jackdaw.controller.apply.ChildRemover;
import dev.jackdaw.controller.apply.Concurrently;
import dev.jackdaw.controller.apply.PatchWriter;
import dev.jackdaw.controller.apply.ResourceManager;
import dev.jackdaw.controller.queue.RequeuePolicy;
import dev.jackdaw.core.child.Contribution;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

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

  /**
   * Tries each, so that one refusal does not keep the others, and then throws the first failure.
   */
  void release(List<Contribution> contributions) {
    Set<Contribution> released = ConcurrentHashMap.newKeySet();
    try {
      Concurrently.map(
          contributions,
          contribution -> {
            patches.release(contribution);
            return released.add(contribution);
          });
    } finally {
      graph.noteInventory(graph.inventory().without(released));
    }
  }
}
