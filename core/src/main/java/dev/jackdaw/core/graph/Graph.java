package dev.jackdaw.core.graph;

import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ResourceType;
import java.util.List;
import java.util.Optional;

/**
 * A compiled definition: the resources and the status of each instance.
 *
 * @param nodes the resources, in topological order
 * @param status the author's status fields, without {@code state} and {@code conditions}
 * @param conditions the author's conditions; when there are none, the controller's are published
 * @param isGraphKind whether it was compiled from a Graph, which has no {@link #INSTANCE} variable
 */
public record Graph(
    ResourceType instanceType,
    List<Node> nodes,
    Template status,
    List<Expression> conditions,
    boolean isGraphKind) {
  /** The graph of a definition. */
  public Graph(
      ResourceType instanceType, List<Node> nodes, Template status, List<Expression> conditions) {
    this(instanceType, nodes, status, conditions, false);
  }

  /** The graph of an object of the kind Graph, which takes the place of the instance. */
  public static Graph ofGraphKind(List<Node> nodes) {
    return new Graph(KroKinds.GRAPH, nodes, new Template.Literal(Json.object()), List.of(), true);
  }

  /** The variable that holds the instance. */
  public static final String INSTANCE = "schema";

  /** The variable that holds one object of a collection in {@code readyWhen}. */
  public static final String EACH = "each";

  public Optional<Node> node(String id) {
    return nodes.stream().filter(node -> node.id().equals(id)).findFirst();
  }
}
