/** Whose rights an instance's children and references are reached with. */
@NullMarked
package dev.jackdaw.controller.access;

import org.jspecify.annotations.NullMarked;
