package dev.jackdaw.core.plan;

import dev.jackdaw.core.cel.Bindings;
import dev.jackdaw.core.cel.Evaluation;
import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.document.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/**
 * A value on the way to a resource's steps, or the outcome that stopped the resource short of them.
 */
sealed interface Attempt<T> {
  record Got<T>(T value) implements Attempt<T> {}

  record Stopped<T>(Outcome outcome) implements Attempt<T> {}

  static <T> Attempt<T> of(T value) {
    return new Got<>(value);
  }

  static <T> Attempt<T> failed(String problem) {
    return new Stopped<>(new Outcome.Failed(new Cause.Invalid(problem)));
  }

  /**
   * The expression's value, which is a missing node for {@code omit()}.
   *
   * @param where converted to a string only if the expression has no value
   */
  static Attempt<JsonNode> evaluate(
      Object where, Expression expression, Bindings bindings, Budget budget) {
    return switch (expression.evaluate(bindings, budget)) {
      case Evaluation.Value(var json) -> of(json);
      case Evaluation.Omitted() -> of(Json.NODES.missingNode());
      case Evaluation.Pending(var missing) ->
          new Stopped<>(new Outcome.Waiting(where.toString(), expression, missing));
      case Evaluation.Failed(var message) ->
          new Stopped<>(
              new Outcome.Failed(
                  new Cause.ExpressionFailed(where.toString(), expression, message)));
    };
  }

  /** Tries each input in order, up to the first that stops. */
  static <I, T> Attempt<List<T>> each(List<I> inputs, Function<I, Attempt<T>> attempt) {
    var values = new ArrayList<T>(inputs.size());
    for (I input : inputs) {
      switch (attempt.apply(input)) {
        case Got<T>(var value) -> values.add(value);
        case Stopped<T>(var outcome) -> {
          return new Stopped<>(outcome);
        }
      }
    }
    return of(values);
  }

  default <U> Attempt<U> then(Function<T, Attempt<U>> next) {
    return switch (this) {
      case Got<T>(var value) -> next.apply(value);
      case Stopped<T>(var outcome) -> new Stopped<>(outcome);
    };
  }

  default <U> Attempt<U> map(Function<T, U> change) {
    return then(value -> of(change.apply(value)));
  }
}
