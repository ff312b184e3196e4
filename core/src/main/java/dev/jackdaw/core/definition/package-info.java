/** Compiles a ResourceGraphDefinition to a graph and a CRD. */
@NullMarked
package dev.jackdaw.core.definition;

import org.jspecify.annotations.NullMarked;
