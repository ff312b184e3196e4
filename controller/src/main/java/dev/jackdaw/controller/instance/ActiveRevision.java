package dev.jackdaw.controller.instance;

import dev.jackdaw.core.graph.Graph;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * The compiled revision that instances run from.
 *
 * @param instanceSchema the OpenAPI schema that the graph was checked against
 * @param fallback present if a newer revision exists but cannot be compiled
 */
public record ActiveRevision(
    long number, Graph graph, JsonNode instanceSchema, Optional<Fallback> fallback) {

  /**
   * Instances may already hold what the newer revision made, and a missing CRD is no reason to undo
   * that. So nothing is pruned, and the existing objects of a node that it changed are left alone.
   */
  public record Fallback(Set<String> changedNodes) {}

  boolean mayUpdate(String nodeId) {
    return fallback.map(held -> !held.changedNodes().contains(nodeId)).orElse(true);
  }
}
