/** The engine for Crossplane's XRs. Start at {@code Engine}. */
@NullMarked
package dev.jackdaw.controller.composite;

import org.jspecify.annotations.NullMarked;
