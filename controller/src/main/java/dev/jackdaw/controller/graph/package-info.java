/** Reconciles and deletes Graphs, with the write path that instances use. */
@NullMarked
package dev.jackdaw.controller.graph;

import org.jspecify.annotations.NullMarked;
