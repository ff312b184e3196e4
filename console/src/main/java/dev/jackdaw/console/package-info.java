/** The read-only web page that {@code jackdaw console} serves. It decides nothing. */
@NullMarked
package dev.jackdaw.console;

import org.jspecify.annotations.NullMarked;
