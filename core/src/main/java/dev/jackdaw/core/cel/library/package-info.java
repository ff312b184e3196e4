/** Every operator and function: its signature for the checker and its body for the evaluator. */
@NullMarked
package dev.jackdaw.core.cel.library;

import org.jspecify.annotations.NullMarked;
