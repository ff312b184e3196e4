/** Mistakes in a user's input: where, what, and what to try. */
@NullMarked
package dev.jackdaw.core.diagnostic;

import org.jspecify.annotations.NullMarked;
