package dev.jackdaw.authoring.test;

import dev.jackdaw.core.child.ChildSpec;
import dev.jackdaw.core.child.CreatedOnce;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.plan.StepResult;
import dev.jackdaw.core.prune.GivenUp;
import dev.jackdaw.core.prune.PrunePlan;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Catalog;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.simulate.Assumptions;
import dev.jackdaw.core.simulate.ClusterView;
import dev.jackdaw.core.simulate.ExistingChild;
import dev.jackdaw.core.simulate.PatchWrite;
import dev.jackdaw.core.simulate.SimulatedObject;
import dev.jackdaw.core.simulate.Simulation;
import dev.jackdaw.core.simulate.Simulator;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The objects of one test, which last from step to step as they would in a cluster. */
final class FakeCluster implements ClusterView {
  private final String namespace;
  private final Catalog kinds;
  private final Map<ObjectRef.Identity, ExistingChild> children = new LinkedHashMap<>();

  /** By resource id. A child's is kept here only until the child is next applied. */
  private final Map<String, List<JsonNode>> observations = new HashMap<>();

  /** All that has been observed of each child since it was created. */
  private final Map<ObjectRef.Identity, List<JsonNode>> states = new HashMap<>();

  /** Each child as a reference would read it, even within the reconcile that writes it. */
  private final Map<ObjectRef.Identity, ObjectNode> latest = new HashMap<>();

  private CreatedOnce history = CreatedOnce.NONE;
  private List<Step.Apply> lastApplied = List.of();
  private List<PatchWrite> lastPatches = List.of();
  private JsonNode lastSpec = Json.object();

  FakeCluster(String namespace, Catalog kinds) {
    this.namespace = namespace;
    this.kinds = kinds;
  }

  Catalog kinds() {
    return kinds;
  }

  @Override
  public Optional<ResourceType> typeOf(ApiKind kind) {
    return kinds.typeOf(kind);
  }

  void observe(String id, JsonNode state) {
    observations.computeIfAbsent(id, _ -> new ArrayList<>()).add(state);
  }

  Simulation converge(Graph graph, ObjectNode instance, Assumptions assume) {
    Simulation simulation = Simulator.simulate(graph, instance, this, assume);
    simulation.applied().forEach(step -> observations.remove(step.node().id()));
    simulation.writes().stream()
        .flatMap(write -> write.after().stream())
        .forEach(child -> children.put(child.ref().identity(), child));
    simulation.pruning().removals().forEach(gone -> children.remove(gone.child().ref().identity()));
    latest.keySet().retainAll(children.keySet());
    Plan plan = simulation.plan();
    List<ManagedChild> deleted =
        simulation.pruning().toDelete().stream().map(PrunePlan.Removal::child).toList();
    history = history.with(plan.createdOnce()).withoutInterrupted(deleted);
    if (!instance.path("spec").equals(lastSpec)) {
      history = history.without(GivenUp.between(lastApplied, simulation.applied(), plan));
    }
    if (plan.isDecided()) {
      history = history.keeping(plan.wanted());
    }
    lastApplied = simulation.applied();
    lastPatches = simulation.patches();
    lastSpec = instance.path("spec").deepCopy();
    return simulation;
  }

  @Override
  public CreatedOnce history() {
    return history;
  }

  List<ManagedChild> members() {
    return children.values().stream().map(ExistingChild::managed).toList();
  }

  /** The manifests of the objects that a resource has now, or the patches that it has made. */
  List<ObjectNode> manifestsOf(String id) {
    Stream<ObjectNode> patches =
        lastPatches.stream()
            .filter(patch -> patch.step().node().id().equals(id) && patch.conflicts().isEmpty())
            .map(patch -> patch.step().manifest());
    Stream<ObjectNode> objects =
        children.values().stream()
            .filter(child -> child.managed().nodeId().equals(id))
            .sorted(Comparator.comparingInt(child -> child.managed().index()))
            .map(ExistingChild::manifest);
    return Stream.concat(objects, patches).toList();
  }

  @Override
  public List<ExistingChild> children() {
    return List.copyOf(children.values());
  }

  @Override
  public ObjectNode withObservedState(Step.Apply step, ObjectNode applied, boolean isNew) {
    List<JsonNode> known = states.computeIfAbsent(step.ref().identity(), _ -> new ArrayList<>());
    if (isNew) {
      known.clear();
    }
    int index = ChildSpec.of(step).index();
    observed(step).forEach(state -> known.add(state.isArray() ? state.path(index) : state));
    ObjectNode live = applied;
    for (JsonNode state : known) {
      live = SimulatedObject.of(live, state);
    }
    latest.put(step.ref().identity(), live);
    return live;
  }

  @Override
  public StepResult read(Step step) {
    return new StepResult.Observed(
        step instanceof Step.Select select
            ? select(select)
            : get((Step.Read) step).stream().toList());
  }

  private Optional<ObjectNode> get(Step.Read step) {
    if (step.node().form().isList()) {
      return listed(step, step.ref())
          .filter(one -> ObjectRef.of(step.ref().type(), one).equals(step.ref()))
          .findFirst();
    }
    Optional<ObjectNode> found = Optional.empty();
    for (JsonNode state : observed(step)) {
      found =
          state.isNull()
              ? Optional.empty()
              : Optional.of(
                  SimulatedObject.of(found.orElse(SimulatedObject.named(step.ref())), state));
    }
    return found
        .filter(object -> ObjectRef.of(step.ref().type(), object).equals(step.ref()))
        .or(() -> Optional.ofNullable(latest.get(step.ref().identity())));
  }

  private List<ObjectNode> select(Step.Select step) {
    ResourceType type = step.node().type();
    var home = new ObjectRef(type, step.namespace().isEmpty() ? namespace : step.namespace(), "");
    return listed(step, home)
        .filter(step::matches)
        .sorted(Comparator.comparing(object -> ObjectRef.of(type, object).qualifiedName()))
        .toList();
  }

  /** The list that was last observed. Its items take what they leave out from this address. */
  private Stream<ObjectNode> listed(Step step, ObjectRef home) {
    return observed(step).reversed().stream()
        .limit(1)
        .flatMap(JsonNode::valueStream)
        .map(state -> SimulatedObject.of(SimulatedObject.named(home), state));
  }

  private List<JsonNode> observed(Step step) {
    return observations.getOrDefault(step.node().id(), List.of());
  }
}
