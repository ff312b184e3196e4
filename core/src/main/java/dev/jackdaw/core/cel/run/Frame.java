package dev.jackdaw.core.cel.run;

import dev.jackdaw.core.cel.value.Budget;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The state of one evaluation.
 *
 * @param locals the values of macros' variables; a {@code CelFailure} stands for a value that
 *     failed
 */
@SuppressWarnings("ArrayRecordComponent") // A frame is never compared.
record Frame(Budget budget, Object[] locals, Function<String, @Nullable Object> variables) {}
