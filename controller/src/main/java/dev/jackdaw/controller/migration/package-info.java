/** Rewrites stored instances at the newest version of their kind. */
@NullMarked
package dev.jackdaw.controller.migration;

import org.jspecify.annotations.NullMarked;
