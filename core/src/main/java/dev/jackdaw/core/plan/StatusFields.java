package dev.jackdaw.core.plan;

import dev.jackdaw.core.cel.Bindings;
import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Template;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The author's status fields that have a value now, and the errors of those that failed. */
public record StatusFields(ObjectNode values, List<String> errors) {

  public static StatusFields project(Graph graph, Bindings bindings, Limits limits) {
    var projection = new Projection(bindings, limits.newBudget(), new ArrayList<>());
    JsonNode values = projection.of(graph.status());
    return new StatusFields(
        values instanceof ObjectNode object ? object : Json.object(),
        List.copyOf(projection.errors()));
  }

  /**
   * Each field is evaluated on its own. A missing node means that nothing at or below a place
   * resolved.
   */
  private record Projection(Bindings bindings, Budget budget, List<String> errors) {
    JsonNode of(Template template) {
      return switch (template) {
        case Template.Literal _ -> Json.NODES.missingNode(); // Only an empty map or list.
        case Template.Computed hole -> leaf(hole);
        case Template.Mapping(var entries) -> {
          ObjectNode object = Json.object();
          entries.forEach((key, entry) -> object.set(key, of(entry)));
          boolean resolved = !object.valueStream().allMatch(JsonNode::isMissingNode);
          yield resolved ? object.removeIf(Projection::isHole) : Json.NODES.missingNode();
        }
        case Template.Sequence(var items) -> {
          ArrayNode array = Json.array();
          items.stream().map(this::of).filter(item -> !isHole(item)).forEach(array::add);
          yield array.isEmpty() ? Json.NODES.missingNode() : array;
        }
      };
    }

    /** The API server drops a null from an object, and refuses one in a typed list. */
    private static boolean isHole(JsonNode value) {
      return value.isMissingNode() || value.isNull();
    }

    private JsonNode leaf(Template.Computed hole) {
      return switch (Attempt.evaluate(
          "status." + hole.path(), hole.expression(), bindings, budget)) {
        case Attempt.Got<JsonNode>(var value) -> value;
        case Attempt.Stopped<JsonNode>(var outcome) -> {
          if (outcome instanceof Outcome.Failed(var cause)) {
            errors.add(cause.text());
          }
          yield Json.NODES.missingNode();
        }
      };
    }
  }
}
