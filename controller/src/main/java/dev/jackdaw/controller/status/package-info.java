/** Conditions as they are stored on any of our kinds. */
@NullMarked
package dev.jackdaw.controller.status;

import org.jspecify.annotations.NullMarked;
