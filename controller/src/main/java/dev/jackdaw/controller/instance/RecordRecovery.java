package dev.jackdaw.controller.instance;

import dev.jackdaw.controller.apply.ChildReader;
import dev.jackdaw.controller.apply.ResourceManager;
import dev.jackdaw.controller.queue.RequeuePolicy;
import dev.jackdaw.core.child.CreatedOnce;
import dev.jackdaw.core.child.Inventory;
import dev.jackdaw.core.child.PastRuns;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.prune.GuardedInputs;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.status.ReconcileReport;
import dev.jackdaw.kube.rest.ApiException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Makes new records for an instance that has run and has none, as after {@code kubectl replace}
 * while no controller ran. They err towards keeping: nothing is run again, and no deletion that
 * follows counts as requested.
 */
record RecordRecovery(InstanceClient instance, ResourceManager resources, RequeuePolicy requeue) {
  /** The inventory goes last, since its absence is what says that the records were lost. */
  void replace(Graph graph) {
    if (PastRuns.showInStatus(instance.object())) {
      instance.writeCreatedOnce(instance.createdOnce().afterLoss(graph.nodes(), wasReady()));
    }
    List<ObjectRef.Identity> found =
        search(graph.nodes(), kind -> resources.reader().children(kind, List.of())).stream()
            .map(child -> child.ref().identity())
            .toList();
    instance.widenInventory(Inventory.covering(found, instance.ref()));
  }

  /** Restored children count too. A child that appears later starts another reconcile. */
  boolean findsChildren() {
    ChildReader reader = resources.reader();
    return !search(instance.nodes(), kind -> reader.children(kind, List.of())).isEmpty()
        || !search(instance.nodes(), kind -> reader.reclaimable(kind, List.of())).isEmpty();
  }

  private List<ManagedChild> search(
      List<Node> nodes, Function<GroupKind, List<ManagedChild>> ofKind) {
    var childFinder = new ChildFinder(instance, resources);
    var found = new ArrayList<ManagedChild>();
    for (GroupKind kind : writtenKindsOf(nodes)) {
      try {
        resources.reader().followHidden(kind, "", _ -> true);
        ofKind.apply(kind).stream().filter(childFinder::isPlausible).forEach(found::add);
      } catch (ApiException e) {
        if (!e.isForbidden()) {
          throw e;
        }
        var _ = requeue.explain(e); // None of a kind that cannot be watched was ever written.
      }
    }
    return found;
  }

  /**
   * An instance that is applied from Git has no records. If it finds children that an earlier
   * instance of its name made, their data may need generated values that are yet to be restored.
   */
  void suspectRestore(Graph graph, GuardedInputs inputs) {
    List<Node> generating =
        graph.nodes().stream().filter(node -> !node.policies().generated().isEmpty()).toList();
    if ((generating.isEmpty() && inputs.seeded().isEmpty())
        || PastRuns.showInStatus(instance.object())) {
      return;
    }
    var childFinder = new ChildFinder(instance, resources);
    // The guard goes by these children too, for values that were made from an earlier UID.
    childFinder.followHiddenOf(inputs.resources());
    if (generating.isEmpty() || instance.metadata().annotations().has(CreatedOnce.KEY)) {
      return;
    }
    boolean hasPredecessor =
        childFinder.ofResources(inputs.resources()).stream()
            .map(child -> child.metadata().label(ManagedChild.INSTANCE_ID))
            .anyMatch(uid -> !uid.isEmpty() && !uid.equals(instance.metadata().uid()));
    if (hasPredecessor) {
      instance.writeCreatedOnce(CreatedOnce.NONE.afterLoss(generating, false));
    }
  }

  /** Only a Ready instance is known to have created everything that its spec now names. */
  private boolean wasReady() {
    JsonNode status = instance.object().path("status");
    long generation = instance.metadata().generation();
    Stream<JsonNode> conditions = status.path("conditions").valueStream();
    return Json.text(status.path("state")).equals(ReconcileReport.State.ACTIVE.name())
        && conditions.anyMatch(one -> one.path("observedGeneration").asLong(0) == generation);
  }

  private static List<GroupKind> writtenKindsOf(List<Node> nodes) {
    return nodes.stream()
        .filter(node -> node.form().isWritten())
        .map(node -> node.type().kind().groupKind())
        .distinct()
        .toList();
  }
}
