package dev.jackdaw.core.graph;

import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.schema.ResourceType;
import java.util.List;
import java.util.Optional;

/**
 * A compiled definition: the resources and the status of each instance.
 *
 * @param nodes the resources, in topological order
 * @param status the author's status fields, without {@code state} and {@code conditions}
 * @param conditions the author's conditions; when there are none, the controller's are published
 */
public record Graph(
    ResourceType instanceType, List<Node> nodes, Template status, List<Expression> conditions) {
  /** The variable that holds the instance. */
  public static final String INSTANCE = "schema";

  /** The variable that holds one object of a collection in {@code readyWhen}. */
  public static final String EACH = "each";

  public Optional<Node> node(String id) {
    return nodes.stream().filter(node -> node.id().equals(id)).findFirst();
  }
}
