/** A policy file, type-checked against the kind that it guards. */
@NullMarked
package dev.jackdaw.gate.policy;

import org.jspecify.annotations.NullMarked;
