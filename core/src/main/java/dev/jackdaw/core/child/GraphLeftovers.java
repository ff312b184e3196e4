package dev.jackdaw.core.child;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.GraphMarks;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.status.GraphReport;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Says which objects have one Graph's label, although that Graph will never delete them. */
public final class GraphLeftovers {
  private final ObjectRef graph;
  private final boolean exists;
  private final boolean isSettled;
  private final Set<ObjectRef.Identity> listed;
  private final GraphOwnership ownership;

  private GraphLeftovers(ObjectRef graph, Optional<JsonNode> live) {
    this.graph = graph;
    exists = live.isPresent();
    isSettled = live.map(GraphLeftovers::hasConverged).orElse(true);
    listed =
        live.stream()
            .flatMap(one -> GraphInventory.on(one).objects().stream())
            .map(GraphInventory.Entry::identity)
            .collect(Collectors.toSet());
    // With no UID, it takes whatever a Graph of this name has applied for an earlier Graph's.
    ownership = new GraphOwnership(graph.named(Json.object()), List.of(), Policies.Adoption.REFUSE);
  }

  /** An inventory is written before its objects, so read the Graph after the objects to judge. */
  public static GraphLeftovers of(JsonNode graph) {
    return new GraphLeftovers(ObjectRef.of(KroKinds.GRAPH, graph), Optional.of(graph));
  }

  public static GraphLeftovers ofDeleted(ObjectRef graph) {
    return new GraphLeftovers(graph, Optional.empty());
  }

  public GraphOwnership ownership() {
    return ownership;
  }

  /** The object must have its managedFields. */
  public Optional<Leftover> judge(ResourceType type, ObjectNode object) {
    Metadata metadata = Metadata.of(object);
    boolean wasApplied = ownership.isFromEarlierUid(object);
    // Objects that only copy the labels, such as Endpoints, have no annotation or have an owner.
    boolean mayBeRestored =
        metadata.annotations().has(GraphMarks.ORDER)
            && metadata.json().path("ownerReferences").isEmpty();
    ManagedChild child = ownership.asChild(type, object);
    if (!isSettled
        || metadata.isTerminating()
        || !ownership.isReclaimable(object)
        || !(wasApplied || mayBeRestored)
        || listed.contains(child.ref().identity())) {
      return Optional.empty();
    }
    Optional<String> doubt;
    if (!wasApplied) {
      doubt = Optional.of("it has lost its managedFields, so its labels may only be copies");
    } else if (exists) {
      doubt = Optional.of("its Graph exists, and may yet take it up");
    } else {
      doubt = Leftovers.doubtOf(child, graph, "Graph", false);
    }
    String cause = exists ? "its Graph does not list it" : "its Graph does not exist";
    return Optional.of(new Leftover(child, Optional.of(graph), cause, doubt));
  }

  /** Only then has the Graph taken back all that it wants. */
  private static boolean hasConverged(JsonNode graph) {
    return graph
        .at("/status/conditions")
        .valueStream()
        .anyMatch(
            one ->
                Json.text(one.path("type")).equals(GraphReport.CONVERGED)
                    && Json.text(one.path("status")).equals("True")
                    && one.path("observedGeneration").asLong(0) == Metadata.of(graph).generation());
  }
}
