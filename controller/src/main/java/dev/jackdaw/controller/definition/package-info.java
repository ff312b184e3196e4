/** Turns each definition into a revision, a CRD and a served kind. */
@NullMarked
package dev.jackdaw.controller.definition;

import org.jspecify.annotations.NullMarked;
