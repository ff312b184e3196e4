/** The static types of expressions, and how OpenAPI schemas become them. */
@NullMarked
package dev.jackdaw.core.cel.type;

import org.jspecify.annotations.NullMarked;
