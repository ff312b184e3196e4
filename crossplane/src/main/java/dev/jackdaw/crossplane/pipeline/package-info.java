/** Runs a Composition's steps for one XR, and says what should exist. Start at {@code Pipeline}. */
@NullMarked
package dev.jackdaw.crossplane.pipeline;

import org.jspecify.annotations.NullMarked;
