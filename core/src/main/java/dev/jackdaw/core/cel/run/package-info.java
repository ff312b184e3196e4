/** The evaluator: a checked tree turned into closures that pay for their work. */
@NullMarked
package dev.jackdaw.core.cel.run;

import org.jspecify.annotations.NullMarked;
