/** What expressions compute with, what that costs, and the way from and to JSON. */
@NullMarked
package dev.jackdaw.core.cel.value;

import org.jspecify.annotations.NullMarked;
