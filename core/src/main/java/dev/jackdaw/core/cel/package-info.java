/** Finds, checks and evaluates expressions. The only package that imports cel-java. */
@NullMarked
package dev.jackdaw.core.cel;

import org.jspecify.annotations.NullMarked;
