/** The controller as a process: checks at the start, leadership, and the way down. */
@NullMarked
package dev.jackdaw.controller.lifecycle;

import org.jspecify.annotations.NullMarked;
