/** Calls composition functions over gRPC. */
@NullMarked
package dev.jackdaw.crossplane.function;

import org.jspecify.annotations.NullMarked;
