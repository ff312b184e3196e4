/** Draws a definition's resources and what each reads. */
@NullMarked
package dev.jackdaw.authoring.graph;

import org.jspecify.annotations.NullMarked;
