/** Converges, reports on and tears down instances. */
@NullMarked
package dev.jackdaw.controller.instance;

import org.jspecify.annotations.NullMarked;
