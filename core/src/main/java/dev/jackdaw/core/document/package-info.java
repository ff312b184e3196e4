/** JSON values, paths into them, and the files that they are read from. */
@NullMarked
package dev.jackdaw.core.document;

import org.jspecify.annotations.NullMarked;
