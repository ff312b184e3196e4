/** A compiled graph: immutable, typed, and independent of the API that declared it. */
@NullMarked
package dev.jackdaw.core.graph;

import org.jspecify.annotations.NullMarked;
