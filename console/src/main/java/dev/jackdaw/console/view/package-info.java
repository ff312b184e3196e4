/** Turns what {@code inspect} finds into the values that the page draws. */
@NullMarked
package dev.jackdaw.console.view;

import org.jspecify.annotations.NullMarked;
