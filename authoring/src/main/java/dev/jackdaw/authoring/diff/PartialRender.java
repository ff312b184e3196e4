package dev.jackdaw.authoring.diff;

import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.Outcome;
import dev.jackdaw.core.plan.Plan;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What can be said of a resource that cannot be rendered yet, so that its edit is not hidden. */
final class PartialRender {
  static final String ITEMS = "forEach";

  private PartialRender() {}

  /** Missing if the graph lacks the resource, or leaves it out. */
  static JsonNode of(Plan plan, String id) {
    return plan.node(id)
        .filter(node -> !(plan.outcome(node.id()) instanceof Outcome.Excluded))
        .map(node -> of(plan, node))
        .orElse(Json.NODES.missingNode());
  }

  /**
   * The name, or the source of the expression for it. Empty if the resource is absent or left out.
   */
  static Optional<String> nameIn(Plan plan, String id) {
    return Optional.of(of(plan, id))
        .filter(JsonNode::isObject)
        .map(sketch -> Metadata.of(sketch).name());
  }

  private static JsonNode of(Plan plan, Node node) {
    ObjectNode sketch = Json.fieldsOf(plan.sketch(node));
    for (Node.Dimension dimension : node.forEach()) {
      Expression items = dimension.items();
      JsonNode value = plan.valueOf(items).orElse(Json.NODES.stringNode(items.source()));
      sketch.withObjectProperty(ITEMS).set(dimension.iterator(), value);
    }
    node.includeWhen()
        .forEach(condition -> sketch.withArrayProperty("includeWhen").add(condition.source()));
    return sketch;
  }
}
