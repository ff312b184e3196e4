/** Loads a set of files as one whole, in which definitions supply each other's kinds. */
@NullMarked
package dev.jackdaw.authoring.workspace;

import org.jspecify.annotations.NullMarked;
