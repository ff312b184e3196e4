package dev.jackdaw.core.plan;

import dev.jackdaw.core.cel.Bindings;
import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Judges a resource's {@code includeWhen} and {@code readyWhen}. */
record Predicates(Bindings bindings, Budget budget, Predicate<Outcome.Unready> excuses) {

  /** The resources that must be ready before a resource's inclusion can be judged. */
  static List<String> inclusionNeeds(Node node) {
    return node.includeWhen().stream()
        .flatMap(condition -> condition.references().stream())
        .filter(name -> !name.equals(Graph.INSTANCE))
        .toList();
  }

  /** What keeps the resource out of this reconcile, if anything does. */
  Optional<Outcome> exclusion(Node node) {
    for (Expression condition : node.includeWhen()) {
      switch (test("includeWhen", condition, bindings)) {
        case Attempt.Got<Boolean>(var holds) -> {
          if (!holds) {
            return Optional.of(new Outcome.Excluded(new Cause.NotIncluded(condition)));
          }
        }
        case Attempt.Stopped<Boolean>(Outcome.Waiting waiting)
            when readsOnlyInstance(condition) -> {
          // No other object will ever supply the value, so waiting would not help.
          return Optional.of(
              new Outcome.Failed(
                  new Cause.ExpressionFailed(
                      "includeWhen", condition, waiting.missing() + " is not set")));
        }
        case Attempt.Stopped<Boolean>(var outcome) -> {
          return Optional.of(outcome);
        }
      }
    }
    return Optional.empty();
  }

  /** The outcome of a resource whose objects have all been observed. */
  Outcome readiness(Node node, List<ObjectNode> objects) {
    for (ObjectNode object : objects) {
      Bindings scope =
          Renderer.bind(bindings, node.form().isList() ? Graph.EACH : node.id(), object);
      for (Expression condition : node.readyWhen()) {
        ObjectRef ref = ObjectRef.of(node.type(), object);
        long absences = budget.absences();
        switch (test("readyWhen", condition, scope)) {
          case Attempt.Got<Boolean>(var holds) -> {
            var unready = new Outcome.Unready(ref, condition, Optional.empty());
            if (!holds && !(budget.absences() > absences && excuses.test(unready))) {
              return unready;
            }
          }
          case Attempt.Stopped<Boolean>(Outcome.Waiting waiting) -> {
            var unready = new Outcome.Unready(ref, condition, Optional.of(waiting.missing()));
            if (!excuses.test(unready)) {
              return unready;
            }
          }
          case Attempt.Stopped<Boolean>(var outcome) -> {
            return outcome;
          }
        }
      }
    }
    return new Outcome.Ready();
  }

  private static boolean readsOnlyInstance(Expression expression) {
    return expression.references().stream().allMatch(Graph.INSTANCE::equals);
  }

  /** An empty optional, which arrives as null, counts as false. */
  private Attempt<Boolean> test(String where, Expression condition, Bindings scope) {
    return Attempt.evaluate(where, condition, scope, budget)
        .then(
            (JsonNode value) ->
                (value.isBoolean() || value.isNull())
                    ? Attempt.of(value.booleanValue(false))
                    : Attempt.failed(
                        "%s: %s did not give a bool".formatted(where, condition.source())));
  }
}
