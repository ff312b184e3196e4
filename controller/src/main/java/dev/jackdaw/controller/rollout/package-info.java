/**
 * Moves instances to a new revision a batch at a time, keeping its place in the definition's
 * status.
 */
@NullMarked
package dev.jackdaw.controller.rollout;

import org.jspecify.annotations.NullMarked;
