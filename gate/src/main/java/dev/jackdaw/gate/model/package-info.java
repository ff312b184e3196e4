/** Asks a model for probabilities. */
@NullMarked
package dev.jackdaw.gate.model;

import org.jspecify.annotations.NullMarked;
