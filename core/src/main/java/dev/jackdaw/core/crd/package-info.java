/** The CustomResourceDefinition that serves a graph's instances, and changes to it. */
@NullMarked
package dev.jackdaw.core.crd;

import org.jspecify.annotations.NullMarked;
