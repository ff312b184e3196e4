/**
 * Compiles, validates and renders definitions from Java, with no cluster. Start at {@link
 * dev.jackdaw.api.Project}. This package stays compatible from release to release; every other is
 * internal.
 */
@NullMarked
package dev.jackdaw.api;

import org.jspecify.annotations.NullMarked;
