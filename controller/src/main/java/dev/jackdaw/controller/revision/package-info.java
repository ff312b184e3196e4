/** The numbered snapshots of a definition that instances run from. */
@NullMarked
package dev.jackdaw.controller.revision;

import org.jspecify.annotations.NullMarked;
