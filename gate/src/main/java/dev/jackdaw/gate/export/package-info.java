/** The hard rules, as an API server enforces them. */
@NullMarked
package dev.jackdaw.gate.export;

import org.jspecify.annotations.NullMarked;
