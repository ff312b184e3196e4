package dev.jackdaw.authoring.graph;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.graph.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Stream;

/** A graph in layers: each resource is one level below the deepest that it reads. */
public record Levels(Api api, List<List<Node>> levels, List<Edge> edges) {
  /**
   * One resource waits for another.
   *
   * @param uses none if only {@code dependsOn} orders the two
   * @param survivesExclusion whether the second stays when the first is left out
   */
  public record Edge(String from, String to, List<Use> uses, boolean survivesExclusion) {
    /** How it differs from a plain reference, or the empty string. */
    String remark() {
      if (uses.isEmpty()) {
        return "order only";
      }
      return survivesExclusion ? "if included" : "";
    }
  }

  /** An expression, and the field that it is written in. */
  public record Use(String field, Expression expression) {}

  public static Levels of(Api api) {
    var depths = new HashMap<String, Integer>();
    var levels = new ArrayList<List<Node>>();
    var edges = new ArrayList<Edge>();
    for (Node node : api.graph().nodes()) {
      int depth =
          node.dependencies().stream()
              .mapToInt(id -> depths.getOrDefault(id, 0) + 1)
              .max()
              .orElse(0);
      depths.put(node.id(), depth);
      if (depth == levels.size()) {
        levels.add(new ArrayList<>());
      }
      levels.get(depth).add(node);
      for (String id : node.dependencies()) {
        edges.add(
            new Edge(
                id,
                node.id(),
                usesIn(node).filter(use -> use.expression().references().contains(id)).toList(),
                node.dispensable().contains(id)));
      }
    }
    return new Levels(api, levels, edges);
  }

  /** For example {@code Deployment, conditional}. */
  public static String describe(Node node) {
    String form =
        switch (node.form()) {
          case SINGLE, DEF, NESTED -> "";
          case PATCH -> ", patch";
          case PATCH_COLLECTION -> ", patch, collection";
          case COLLECTION, DEF_COLLECTION -> ", collection";
          case EXTERNAL -> node.optional() ? ", optional reference" : ", reference";
          case EXTERNAL_COLLECTION -> ", selected";
        };
    String kind = node.form() == Node.Form.NESTED ? "graph" : node.type().kind().kind();
    return kind + form + (node.includeWhen().isEmpty() ? "" : ", conditional");
  }

  private static Stream<Use> usesIn(Node node) {
    return Stream.of(
            node.includeWhen().stream().map(condition -> new Use("includeWhen", condition)),
            node.forEach().stream()
                .map(dimension -> new Use("forEach " + dimension.iterator(), dimension.items())),
            node.template().computedFields().stream()
                .map(hole -> new Use(hole.path().toString(), hole.expression())))
        .flatMap(uses -> uses);
  }
}
