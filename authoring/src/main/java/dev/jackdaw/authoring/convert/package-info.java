/** Rewrites instance files to the newest version of their kind. */
@NullMarked
package dev.jackdaw.authoring.convert;

import org.jspecify.annotations.NullMarked;
