package dev.jackdaw.authoring.test;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.AuthorConditions;
import dev.jackdaw.core.plan.Outcome;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.simulate.Simulation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** Which of a definition's resources and conditions the tests have reached. */
final class Coverage {
  private final Set<Point> reached = new HashSet<>();

  /** Something that a test can reach, named by the message shown if no test does. */
  private record Point(String definition, String gap) {}

  void note(Api api, Simulation simulation, JsonNode builtIn) {
    Plan plan = simulation.plan();
    Consumer<String> reach = gap -> reached.add(new Point(api.name(), gap));
    simulation.applied().forEach(step -> reach.accept(unreached(step.node())));
    simulation.patches().forEach(patch -> reach.accept(unreached(patch.step().node())));
    for (Node node : api.graph().nodes()) {
      JsonNode value = plan.observed().getOrDefault(node.id(), Json.array());
      if (!node.form().isWritten() && !node.form().isPatch() && !value.isEmpty()) {
        reach.accept(unreached(node));
      }
      if (node.optional() && plan.isMissing(node)) {
        reach.accept(neverMissing(node));
      }
      for (Expression condition : node.includeWhen()) {
        plan.valueOf(condition)
            .map(holds -> never(node, "includeWhen", condition, holds.booleanValue(false)))
            .ifPresent(reach);
      }
      plan.failuresOf(node).stream()
          .flatMap(failure -> failure.failWhen().stream())
          .forEach(condition -> reach.accept(never(node, "failWhen", condition, true)));
      if (!value.isEmpty()) {
        metOf(node, plan.outcome(node.id()))
            .forEach(condition -> reach.accept(never(node, "readyWhen", condition, true)));
      }
    }
    for (Expression entry : api.graph().conditions()) {
      var alone = new Graph(api.type(), api.graph().nodes(), api.graph().status(), List.of(entry));
      if (!AuthorConditions.evaluate(alone, plan.observed()::get, builtIn, plan.limits())
          .produced()
          .isEmpty()) {
        reach.accept(unproduced(entry));
      }
    }
  }

  List<String> gaps(Api api) {
    var all = new ArrayList<String>();
    for (Node node : api.graph().nodes()) {
      all.add(unreached(node));
      if (node.optional()) {
        all.add(neverMissing(node));
      }
      for (Expression condition : node.includeWhen()) {
        all.add(never(node, "includeWhen", condition, true));
        all.add(never(node, "includeWhen", condition, false));
      }
      node.readyWhen().forEach(condition -> all.add(never(node, "readyWhen", condition, true)));
      node.health().failWhen().forEach(rule -> all.add(never(node, "failWhen", rule.when(), true)));
    }
    api.graph().conditions().forEach(entry -> all.add(unproduced(entry)));
    return all.stream().filter(gap -> !reached.contains(new Point(api.name(), gap))).toList();
  }

  private static List<Expression> metOf(Node node, Outcome outcome) {
    return switch (outcome) {
      case Outcome.Ready _ -> node.readyWhen();
      case Outcome.Unready(_, _, var unmet) when unmet.isPresent() ->
          node.readyWhen().subList(0, node.readyWhen().indexOf(unmet.get()));
      default -> List.of();
    };
  }

  private static String unreached(Node node) {
    return node.id() + (node.form().isExternal() ? " is never found" : " is never rendered");
  }

  private static String neverMissing(Node node) {
    return node.id() + " is never missing";
  }

  private static String never(Node node, String field, Expression condition, boolean value) {
    return "%s: %s %s is never %s".formatted(node.id(), field, condition.source(), value);
  }

  private static String unproduced(Expression entry) {
    return "status: %s never gives a condition"
        .formatted(entry.source().strip().replaceAll("\\s+", " "));
  }
}
