package dev.jackdaw.core.simulate;

import dev.jackdaw.core.child.Contribution;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.plan.Outcome;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.prune.PrunePlan;
import dev.jackdaw.core.status.GraphReport;
import dev.jackdaw.core.status.InstanceStatus;
import dev.jackdaw.core.status.Pruned;
import dev.jackdaw.core.status.ReconcileReport;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What one simulated reconcile comes to.
 *
 * @param applied the steps that render an object, in the graph's order
 * @param writes what becomes of those objects, except any that waits or has completed
 * @param children the children among which {@code pruning} chooses
 * @param assumed the first requirement of each object that was taken as met
 * @param patches what becomes of a Graph's patches, except any whose object is missing
 * @param releasedPatches the contributions in a Graph's status that it no longer makes
 */
public record Simulation(
    Plan plan,
    List<Step.Apply> applied,
    List<ChildWrite> writes,
    List<ManagedChild> children,
    PrunePlan pruning,
    List<Outcome.Unready> assumed,
    List<PatchWrite> patches,
    List<Contribution> releasedPatches) {

  /** The objects that one resource renders. */
  public List<ObjectNode> manifestsOf(String id) {
    return applied.stream()
        .filter(step -> step.node().id().equals(id))
        .map(Step.Apply::manifest)
        .toList();
  }

  /** Why each resource that has not failed is not done, by id, in the graph's order. */
  public Map<String, String> waiting() {
    Map<String, String> waiting = explained(outcome -> !outcome.isDone());
    waiting.keySet().removeAll(failed().keySet());
    return waiting;
  }

  /** Why each optional reference whose object was not found is left out. */
  public List<String> missing() {
    return plan.graph().nodes().stream()
        .filter(plan::isMissing)
        .map(node -> "%s is %s".formatted(node.id(), plan.explain(node)))
        .toList();
  }

  public Map<String, String> excluded() {
    return explained(Outcome.Excluded.class::isInstance);
  }

  /** The values of each def that has them, by id. */
  public ObjectNode defs() {
    ObjectNode defs = Json.object();
    plan.graph().nodes().stream()
        .filter(
            node ->
                node.isDef()
                    && node.form() != Node.Form.NESTED
                    && plan.observed().containsKey(node.id()))
        .forEach(node -> defs.set(node.id(), plan.observed().get(node.id())));
    return defs;
  }

  /** Why each resource cannot be applied, or has an object that has failed, by id. */
  public Map<String, String> failed() {
    var reasons = new LinkedHashMap<String, String>();
    for (Node node : plan.graph().nodes()) {
      if (plan.outcome(node.id()) instanceof Outcome.Failed) {
        reasons.put(node.id(), plan.explain(node));
      }
      plan.explainFailure(node).ifPresent(why -> reasons.put(node.id(), why));
    }
    return reasons;
  }

  /** The status that the controller would write, without its timestamps. */
  public InstanceStatus status(List<ManagedChild> children) {
    var instance = (ObjectNode) Objects.requireNonNull(plan.observed().get(Graph.INSTANCE));
    ReconcileReport report = ReconcileReport.of(plan, new Pruned(children, List.of(), List.of()));
    InstanceStatus status =
        InstanceStatus.of(
            instance, report, Optional.of(plan.graph()), plan.limits(), Instant.EPOCH);
    status
        .json()
        .path("conditions")
        .forEach(condition -> ((ObjectNode) condition).remove("lastTransitionTime"));
    return status;
  }

  /** The conditions that the controller would write on a Graph, without their timestamps. */
  public ArrayNode graphConditions(JsonNode graph) {
    ArrayNode conditions =
        GraphReport.of(plan, Map.of())
            .conditions(graph, Optional.of(GraphReport.accepted(plan.graph())), Instant.EPOCH);
    conditions.forEach(condition -> ((ObjectNode) condition).remove("lastTransitionTime"));
    return conditions;
  }

  /** The same as a status. */
  public ObjectNode graphStatus(JsonNode graph) {
    return Json.object().set("conditions", graphConditions(graph));
  }

  private Map<String, String> explained(Predicate<Outcome> test) {
    var reasons = new LinkedHashMap<String, String>();
    for (Node node : plan.graph().nodes()) {
      if (test.test(plan.outcome(node.id()))) {
        reasons.put(node.id(), plan.explain(node));
      }
    }
    return reasons;
  }
}
