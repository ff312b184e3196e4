/** Converts an instance between the API versions of its kind. */
@NullMarked
package dev.jackdaw.core.conversion;

import org.jspecify.annotations.NullMarked;
