package dev.jackdaw.core.cel.run;

import dev.jackdaw.core.cel.value.Budget;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The state of one evaluation. */
final class Frame {
  final Budget budget;

  /** The values of macros' variables; a {@code CelFailure} stands for a value that failed. */
  final Object[] locals;

  final Function<String, @Nullable Object> variables;

  Frame(Budget budget, int locals, Function<String, @Nullable Object> variables) {
    this.budget = budget;
    this.locals = new Object[locals];
    this.variables = variables;
  }
}
