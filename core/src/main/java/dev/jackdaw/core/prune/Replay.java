package dev.jackdaw.core.prune;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.DeletionAnnotation;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.Excuses;
import dev.jackdaw.core.plan.Kinds;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.plan.Planner;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.plan.StepResult;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a graph would render for an instance if everything became ready. It writes nothing, so it
 * can be run for an earlier spec or another revision.
 */
public final class Replay {
  private final Map<ObjectRef.Identity, Step.Apply> rendered = new LinkedHashMap<>();
  private final Set<String> dependedOn = new HashSet<>();
  private final Plan plan;

  /** The cluster, as the current reconcile sees it. */
  public interface View {
    /** The instance's child of this name. */
    Optional<ObjectNode> child(ObjectRef ref);

    /** Answers a {@link Step.Read} or a {@link Step.Select}. */
    StepResult read(Step step);
  }

  public Replay(Graph graph, JsonNode instance, Limits limits, View cluster) {
    this(graph, instance, limits, cluster, Kinds.NONE);
  }

  /** For the kind Graph, the {@code instance} is the Graph itself. */
  public Replay(Graph graph, JsonNode instance, Limits limits, View cluster, Kinds kinds) {
    List<Node> nodes = graph.nodes().stream().map(Node::alwaysReady).toList();
    nodes.forEach(node -> dependedOn.addAll(node.dependencies()));
    var alwaysReady =
        new Graph(
            graph.instanceType(), nodes, graph.status(), graph.conditions(), graph.isGraphKind());
    plan =
        Planner.start(alwaysReady, instance, limits, Excuses.NONE, kinds)
            .finish(step -> answer(step, cluster));
  }

  public Optional<ObjectNode> manifestOf(ObjectRef ref) {
    return Optional.ofNullable(rendered.get(ref.identity())).map(Step.Apply::manifest);
  }

  public List<ObjectRef> rendered() {
    return rendered.values().stream().map(Step.Apply::ref).toList();
  }

  /** The objects that this replay renders and the other certainly does not. */
  List<GivenUp> renderedButNotBy(Replay other) {
    return GivenUp.between(rendered.values(), other.rendered.values(), other.plan);
  }

  public boolean renders(ObjectRef ref) {
    return rendered.containsKey(ref.identity());
  }

  /** Like {@link #renders}, but also true if the child's resource could not be rendered. */
  public boolean mayRender(ManagedChild child) {
    return renders(child.ref()) || !plan.isDecided(child.nodeId());
  }

  /** The children, as Orphans where an apply would now record that policy. */
  public List<ManagedChild> withComputedPolicies(List<ManagedChild> children) {
    return plan.withComputedPolicies(children).stream()
        .map(
            child ->
                manifestOf(child.ref())
                        .map(Metadata::of)
                        .filter(DeletionAnnotation::keeps)
                        .isPresent()
                    ? child.asOrphan()
                    : child)
        .toList();
  }

  private StepResult answer(Step step, View cluster) {
    if (step instanceof Step.Patch patch) {
      return new StepResult.Observed(List.of(patch.manifest()));
    }
    if (!(step instanceof Step.Apply(_, var ref, var manifest, _, _))) {
      return cluster.read(step);
    }
    rendered.put(ref.identity(), (Step.Apply) step);
    // Read the live child only if another resource depends on it, since it may be too large.
    Optional<ObjectNode> child =
        dependedOn.contains(step.node().id()) ? cluster.child(ref) : Optional.empty();
    return new StepResult.Observed(
        List.of(child.map(live -> overlaid(live, manifest)).orElse(manifest)));
  }

  /** Lists that the manifest does not change keep what the server has added to their items. */
  private static ObjectNode overlaid(ObjectNode live, ObjectNode manifest) {
    ObjectNode merged = Json.object().setAll(live);
    manifest.forEachEntry(
        (key, value) -> {
          if (value instanceof ObjectNode inner && live.get(key) instanceof ObjectNode under) {
            merged.set(key, overlaid(under, inner));
          } else if (!Json.covers(live.path(key), value)) {
            merged.set(key, value);
          }
        });
    return merged;
  }
}
