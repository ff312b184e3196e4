/** Predicts what the controller would do about a change of definitions or instances. */
@NullMarked
package dev.jackdaw.authoring.diff;

import org.jspecify.annotations.NullMarked;
