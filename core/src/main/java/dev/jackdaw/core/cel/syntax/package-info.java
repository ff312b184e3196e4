/** Finds expressions in strings and parses them, keeping the place of every token. */
@NullMarked
package dev.jackdaw.core.cel.syntax;

import org.jspecify.annotations.NullMarked;
