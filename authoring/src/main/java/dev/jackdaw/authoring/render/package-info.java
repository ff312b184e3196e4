/** Runs the controller's planner with no cluster, or against one that is only read. */
@NullMarked
package dev.jackdaw.authoring.render;

import org.jspecify.annotations.NullMarked;
