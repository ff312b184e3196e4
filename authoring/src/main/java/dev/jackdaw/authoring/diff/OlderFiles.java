package dev.jackdaw.authoring.diff;

import dev.jackdaw.authoring.render.Observed;
import dev.jackdaw.authoring.render.Offline;
import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.authoring.workspace.Graphs;
import dev.jackdaw.core.crd.StoredCrd;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Catalog;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.simulate.Assumptions;
import dev.jackdaw.core.simulate.ExistingChild;
import dev.jackdaw.core.simulate.SimulatedObject;
import dev.jackdaw.core.simulate.Simulation;
import dev.jackdaw.core.simulate.Simulator;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Takes older files to have been applied, and their instances to have converged. */
public final class OlderFiles implements Baseline {
  private final List<Api> apis;
  private final List<ObjectNode> written;
  private final Observed observed;
  private final Catalog kinds;
  private final Limits limits;
  private final Map<ResourceType, Map<ObjectRef, ObjectNode>> byRef = new ConcurrentHashMap<>();

  public OlderFiles(
      List<Api> apis, List<ObjectNode> written, Observed observed, Catalog kinds, Limits limits) {
    this.kinds = kinds;
    this.apis = apis;
    this.written = written;
    this.observed = observed;
    this.limits = limits;
  }

  @Override
  public Optional<Api> api(GroupKind kind) {
    return apis.stream().filter(api -> api.groupKind().equals(kind)).findFirst();
  }

  @Override
  public Optional<Api> running(ObjectNode graph) {
    return Graphs.compile(graph, kinds);
  }

  @Override
  public Optional<ObjectNode> crd(ResourceType type) {
    return api(type.kind().groupKind()).map(Api::crd);
  }

  @Override
  public List<ObjectNode> instances(ResourceType type) {
    if (type.equals(KroKinds.GRAPH) && api(type.kind().groupKind()).isEmpty()) {
      return written.stream()
          .filter(Graphs::isGraph)
          .map(one -> observed.completed(type, one))
          .toList();
    }
    return api(type.kind().groupKind()).stream()
        .flatMap(
            api ->
                written.stream()
                    .filter(one -> ApiKind.of(one).groupKind().equals(api.groupKind()))
                    .map(one -> observed.completed(type, api.defaulted(one))))
        .toList();
  }

  @Override
  public JsonNode lastWritten(ObjectRef instance) {
    return byRef
        .computeIfAbsent(instance.type(), type -> FileObjects.byRef(type, written))
        .getOrDefault(instance, Json.object());
  }

  @Override
  public Snapshot snapshotOf(Api next, ObjectNode instance, boolean exists) {
    Optional<Api> api = next.isGraphKind() ? running(instance) : api(next.groupKind());
    if (!exists || api.isEmpty()) {
      return emptySnapshot();
    }
    Simulation simulation =
        Simulator.simulate(
            api.get().graph(),
            SimulatedObject.withUid(api.get().defaulted(instance)),
            new Offline(observed, kinds),
            Assumptions.converging(limits));
    List<String> order = api.get().graph().nodes().stream().map(Node::id).toList();
    List<ExistingChild> children =
        simulation.writes().stream()
            .flatMap(write -> write.after().stream())
            .sorted(Comparator.comparingInt(child -> order.indexOf(child.managed().nodeId())))
            .toList();
    return new Snapshot(
        new Offline(observed, children, kinds), Optional.of(simulation.plan()), false);
  }

  @Override
  public Snapshot emptySnapshot() {
    return new Snapshot(new Offline(observed, kinds), Optional.empty(), true);
  }

  @Override
  public Optional<String> obstacleTo(Api api) {
    return apis.stream()
        .filter(old -> old.name().equals(api.name()) != old.groupKind().equals(api.groupKind()))
        .findFirst()
        .map(
            old ->
                old.name().equals(api.name())
                    ? Baseline.alreadyMakes(old.groupKind())
                    : "its CRD belongs to the definition " + old.name())
        .or(() -> crd(api.type()).flatMap(crd -> new StoredCrd(crd).obstacleToPlural(api.type())));
  }

  @Override
  public boolean isLive() {
    return false;
  }

  @Override
  public Optional<ObjectNode> get(ObjectRef ref) {
    return observed.get(ref);
  }

  @Override
  public List<ObjectNode> select(Step.Select step) {
    return observed.select(step);
  }
}
