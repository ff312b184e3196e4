/** Describes a definition's API for editors and for its users. */
@NullMarked
package dev.jackdaw.authoring.schema;

import org.jspecify.annotations.NullMarked;
