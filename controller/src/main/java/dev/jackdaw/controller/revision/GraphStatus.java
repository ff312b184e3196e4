package dev.jackdaw.controller.revision;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The status fields that show a graph's order and dependencies, on a definition or a revision. */
public final class GraphStatus {
  private GraphStatus() {}

  /** kro lists dependencies in no fixed order, so a stored list of the same ones is kept. */
  public static ObjectNode of(Graph graph, JsonNode storedStatus) {
    ArrayNode order = Json.array();
    ArrayNode resources = Json.array();
    ArrayNode deferred = Json.array();
    for (Node node : graph.nodes()) {
      order.add(node.id());
      node.unresolved().ifPresent(_ -> deferred.add(node.id()));
      List<String> stored = dependencyIds(storedStatus.path("resources").path(resources.size()));
      boolean same =
          stored.size() == node.dependencies().size()
              && Set.copyOf(stored).containsAll(node.dependencies());
      if (!node.dependencies().isEmpty()) {
        ArrayNode dependencies =
            resources.addObject().put("id", node.id()).putArray("dependencies");
        (same ? stored : node.dependencies()).forEach(id -> dependencies.addObject().put("id", id));
      }
    }
    return Json.object()
        .set("topologicalOrder", order)
        .set("resources", resources)
        .set("deferredResources", deferred)
        .removeIf(JsonNode::isEmpty);
  }

  private static List<String> dependencyIds(JsonNode resource) {
    return resource
        .path("dependencies")
        .valueStream()
        .map(dependency -> Json.text(dependency.path("id")))
        .toList();
  }
}
