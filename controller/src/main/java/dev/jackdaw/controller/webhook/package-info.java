/** Serves conversions between the versions of generated kinds. */
@NullMarked
package dev.jackdaw.controller.webhook;

import org.jspecify.annotations.NullMarked;
