package dev.jackdaw.core.plan;

import dev.jackdaw.core.cel.Bindings;
import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Graph;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The conditions that a definition declares, as far as they could be evaluated.
 *
 * @param complete whether every entry gave its conditions, so that any other stored one is stale
 */
public record AuthorConditions(List<Condition> produced, boolean complete, List<String> errors) {

  /**
   * Evaluates each entry on its own.
   *
   * @param builtIn the controller's conditions, which expressions read from the instance
   */
  public static AuthorConditions evaluate(
      Graph graph, Bindings bindings, JsonNode builtIn, Limits limits) {
    ObjectNode instance = Json.object();
    if (bindings.valueOf(Graph.INSTANCE) instanceof ObjectNode stored) {
      instance.setAll(stored);
    }
    instance.putObject("status").set("conditions", builtIn);
    Bindings scope = Renderer.bind(bindings, Graph.INSTANCE, instance);

    Budget budget = limits.newBudget();
    var produced = new ArrayList<Condition>();
    var errors = new ArrayList<String>();
    boolean skipped = false;
    for (int i = 0; i < graph.conditions().size(); i++) {
      String where = "status.conditions[" + i + "]";
      UnaryOperator<Condition> mask = maskFor(graph.conditions().get(i), graph, bindings);
      switch (Attempt.evaluate(where, graph.conditions().get(i), scope, budget)) {
        case Attempt.Got<JsonNode>(var value) when value.isArray() ->
            value.forEach(item -> produced.add(mask.apply(Condition.from(item))));
        case Attempt.Got<JsonNode>(var value) -> produced.add(mask.apply(Condition.from(value)));
        case Attempt.Stopped<JsonNode>(Outcome.Failed(var cause)) -> errors.add(cause.text());
        case Attempt.Stopped<JsonNode> _ -> skipped = true;
      }
    }

    var seen = new HashSet<String>();
    var repeated = new TreeSet<String>();
    produced.stream().map(Condition::type).filter(type -> !seen.add(type)).forEach(repeated::add);
    produced.removeIf(condition -> repeated.contains(condition.type()));
    repeated.forEach(
        type -> errors.add("status.conditions: type %s is produced twice".formatted(type)));
    return new AuthorConditions(
        List.copyOf(produced), !skipped && errors.isEmpty(), List.copyOf(errors));
  }

  private static UnaryOperator<Condition> maskFor(
      Expression entry, Graph graph, Bindings bindings) {
    return graph.nodes().stream()
            .anyMatch(node -> node.holdsSecret() && entry.references().contains(node.id()))
        ? SecretValues.in(graph, bindings).notIn(entry.source())::mask
        : SecretValues.generatedIn(graph, bindings)::mask;
  }
}
