package dev.jackdaw.core.cel;

import static java.util.Objects.requireNonNull;

import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.cel.value.CelFailure;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/** The outcome of evaluating an expression. */
public sealed interface Evaluation {
  /** An empty optional is a JSON null. */
  record Value(JsonNode json) implements Evaluation {}

  /** The whole result is {@code omit()}. */
  record Omitted() implements Evaluation {}

  /**
   * Data is not there yet.
   *
   * @param missing the absent value as an author would write it, such as {@code db.status.host}
   */
  record Pending(String missing) implements Evaluation {}

  record Failed(String message) implements Evaluation {}

  /** Runs an evaluation, and turns what ends it early into an outcome. */
  static Evaluation of(Supplier<Evaluation> evaluation) {
    try {
      return evaluation.get();
    } catch (CelFailure failure) {
      String message = failure.getMessage();
      return failure.isPending() ? new Pending(message) : new Failed(message);
    } catch (Budget.LimitExceeded limit) {
      return new Failed(requireNonNull(limit.getMessage()));
    }
  }
}
