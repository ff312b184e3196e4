/**
 * Warns of graphs that compile and that an API server accepts, but that are wrong. Start at {@code
 * Linter}.
 */
@NullMarked
package dev.jackdaw.authoring.lint;

import org.jspecify.annotations.NullMarked;
