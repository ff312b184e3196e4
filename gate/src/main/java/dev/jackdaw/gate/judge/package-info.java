/** Finds what changed, and decides on it. */
@NullMarked
package dev.jackdaw.gate.judge;

import org.jspecify.annotations.NullMarked;
