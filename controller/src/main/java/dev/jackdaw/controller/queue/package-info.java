/** Decides when each key gets its next pass. */
@NullMarked
package dev.jackdaw.controller.queue;

import org.jspecify.annotations.NullMarked;
