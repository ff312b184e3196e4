/** Types a parsed expression, and decides whether its result fits a field. */
@NullMarked
package dev.jackdaw.core.cel.check;

import org.jspecify.annotations.NullMarked;
