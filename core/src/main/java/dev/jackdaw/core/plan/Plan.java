package dev.jackdaw.core.plan;

import dev.jackdaw.core.cel.Bindings;
import dev.jackdaw.core.cel.Evaluation;
import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.DeletionAnnotation;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Template;
import dev.jackdaw.core.schema.Buckets;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a finished reconcile knows.
 *
 * @param failures the objects that have definitely failed, by the id of their resource
 * @param observed the instance and each observed resource's value, by variable
 * @param wanted the objects that some resource renders
 * @param named the ids of the resources that render those or patches, whatever came of the writes
 * @param referenced the objects that some resource reads by name
 * @param createdOnce the create-only objects that were seen, and how far each had got
 * @param writes what came of writing each wanted object
 * @param rotations what the instance asks to have generated again
 * @param patches those that a Graph's nodes render, whatever came of them
 * @param provisional the nodes of a Graph that were rendered or excluded by reading a collection
 *     with a failed item
 */
public record Plan(
    Graph graph,
    Limits limits,
    Map<String, Outcome> outcomes,
    Map<String, List<ObjectFailure>> failures,
    Map<String, JsonNode> observed,
    Set<ObjectRef.Identity> wanted,
    Set<String> named,
    Set<ObjectRef.Identity> referenced,
    Map<ObjectRef.Identity, Progress> createdOnce,
    Map<ObjectRef.Identity, StepResult> writes,
    List<RotationRequest> rotations,
    List<Step.Patch> patches,
    Set<String> provisional) {

  public Plan {
    outcomes = Map.copyOf(outcomes);
    failures = Map.copyOf(failures);
    observed = Map.copyOf(observed);
    wanted = Set.copyOf(wanted);
    referenced = Set.copyOf(referenced);
    createdOnce = Map.copyOf(createdOnce);
    writes = Map.copyOf(writes);
  }

  public Outcome outcome(String nodeId) {
    return Objects.requireNonNull(outcomes.get(nodeId), nodeId);
  }

  /** The outcome that the resource would have if this were its only object. */
  public Outcome outcome(Node node, ObjectRef wanted) {
    return switch (Objects.requireNonNull(writes.get(wanted.identity()))) {
      case StepResult.Observed(var objects) -> readiness(node, objects);
      case StepResult.Completed _ -> new Outcome.Ready();
      case StepResult.Deferred(var cause) -> new Outcome.Deferred(cause);
      case StepResult.Refused(var cause) -> new Outcome.Failed(cause);
      case StepResult.RefusedItem(var cause, _) -> new Outcome.Failed(cause);
    };
  }

  /** Judges these objects as the resource's own would be judged. */
  public Outcome readiness(Node node, List<ObjectNode> objects) {
    return new Predicates(graph, observed::get, limits.newBudget(), Excuses.NONE)
        .judge(node, objects)
        .outcome();
  }

  /**
   * Whether the resource is an optional reference that is left out because its object does not
   * exist.
   */
  public boolean isMissing(Node node) {
    return outcome(node.id()) instanceof Outcome.Excluded(var cause)
        && (cause instanceof Cause.OptionalAbsent || cause instanceof Cause.SchemaPending);
  }

  /** The ids of the resources that depend on a missing optional reference, at any depth. */
  public Set<String> dependentsOfMissing() {
    var missing = new HashSet<String>();
    var dependents = new HashSet<String>();
    for (Node node : graph.nodes()) {
      if (isMissing(node)) {
        missing.add(node.id());
      } else if (node.dependencies().stream()
          .anyMatch(id -> missing.contains(id) || dependents.contains(id))) {
        dependents.add(node.id());
      }
    }
    return dependents;
  }

  public Optional<Node> node(String id) {
    return graph.node(id);
  }

  /** Whether it is known which objects the resource has. One that is not in the graph has none. */
  public boolean isDecided(String nodeId) {
    Outcome outcome = outcomes.get(nodeId);
    return outcome == null || (outcome.isDecided() && !provisional.contains(nodeId));
  }

  /** Whether it is known which objects the resource renders, even if a write of one was refused. */
  public boolean hasKnownNames(String nodeId) {
    return isDecided(nodeId) || (named.contains(nodeId) && !provisional.contains(nodeId));
  }

  public boolean isDecided() {
    return outcomes.values().stream().allMatch(Outcome::isDecided);
  }

  /** The resource's outcome in words, with no Secret's value in them. */
  public String explain(Node node) {
    return masked(node, outcome(node.id()).explain());
  }

  public List<ObjectFailure> failuresOf(Node node) {
    return failures.getOrDefault(node.id(), List.of());
  }

  /** How the resource's objects have failed, if any has, with no Secret's value in the words. */
  public Optional<String> explainFailure(Node node) {
    List<ObjectFailure> failed = failuresOf(node);
    String rest = failed.size() > 1 ? " (and %s more)".formatted(failed.size() - 1) : "";
    return failed.stream().findFirst().map(first -> masked(node, first.why()) + rest);
  }

  private String masked(Node node, String words) {
    return SecretValues.forMessageOf(node, graph, observed::get).mask(words);
  }

  /** The expression's value as this reconcile has left things, if it has one. */
  public Optional<JsonNode> valueOf(Expression expression) {
    return expression.evaluate(observed::get, limits.newBudget())
            instanceof Evaluation.Value(var value)
        ? Optional.of(value)
        : Optional.empty();
  }

  /**
   * The children, as Orphans where their resource now computes that policy. The edit that asks to
   * keep an object may also exclude it, and then no apply records the policy on the object.
   */
  public List<ManagedChild> withComputedPolicies(List<ManagedChild> children) {
    List<String> orphaning =
        graph.nodes().stream().filter(this::computesOrphan).map(Node::id).toList();
    return children.stream()
        .map(child -> orphaning.contains(child.nodeId()) ? child.asOrphan() : child)
        .toList();
  }

  private boolean computesOrphan(Node node) {
    return DeletionAnnotation.computedIn(node)
        .flatMap(
            field ->
                valueOf(field.expression()).map(DeletionAnnotation.PATH.below(field.path())::in))
        .filter(value -> DeletionAnnotation.keeps(Json.text(value)))
        .isPresent();
  }

  /** As much of a manifest as is known. An expression with no value is replaced by its source. */
  public JsonNode sketch(Node node) {
    Budget budget = limits.newBudget();
    var values = new HashMap<FieldPath, JsonNode>();
    for (Template.Computed hole : node.template().computedFields()) {
      values.put(
          hole.path(),
          Attempt.evaluate(hole.path(), hole.expression(), observed::get, budget)
                  instanceof Attempt.Got<JsonNode>(var value)
              ? value
              : Json.NODES.stringNode(hole.expression().source()));
    }
    JsonNode filled = Renderer.fill(node.template(), values);
    return filled instanceof ObjectNode manifest
        ? UnsetFields.in(manifest, node.schema()).removedFrom(manifest)
        : filled;
  }

  /** What to do with the instance's children that no resource wants and nothing else holds back. */
  public PruneCandidates pruneCandidates(List<ManagedChild> children) {
    List<ManagedChild> free =
        UnwantedChild.among(children, this).stream()
            .filter(unwanted -> unwanted.standing() == UnwantedChild.Standing.FREE)
            .map(UnwantedChild::child)
            .toList();
    return PruneCandidates.of(free, children, this);
  }

  /**
   * What status expressions see. If a failure kept a resource from being observed, its existing
   * objects are used, so that a bad edit does not erase status values which others rely on.
   */
  public Bindings statusBindings(List<ManagedChild> children) {
    Map<String, JsonNode> values = new HashMap<>(observed);
    Budget budget = limits.newBudget();
    for (Node node : graph.nodes()) {
      if (values.containsKey(node.id()) || !isStoppedByFault(node.id())) {
        continue;
      }
      if (node.isDef()) {
        if (new Renderer(values::get, budget, 1).render(node)
            instanceof Attempt.Got<List<JsonNode>>(var computed)) {
          values.put(node.id(), computed.getFirst());
        }
        continue;
      }
      List<ObjectNode> existing =
          children.stream()
              .filter(child -> child.nodeId().equals(node.id()))
              .filter(child -> child.ref().type().equals(node.type()))
              .sorted(Comparator.comparingInt(ManagedChild::index))
              .map(child -> Buckets.hiddenIn(child.object()))
              .toList();
      if (!existing.isEmpty()) {
        values.put(
            node.id(), node.form().isList() ? Json.array().addAll(existing) : existing.getFirst());
      }
    }
    return values::get;
  }

  private boolean isStoppedByFault(String nodeId) {
    Outcome outcome = outcome(nodeId);
    while (outcome instanceof Outcome.Blocked(var dependency)) {
      outcome = outcome(dependency);
    }
    return outcome instanceof Outcome.Failed || outcome instanceof Outcome.Deferred;
  }
}
