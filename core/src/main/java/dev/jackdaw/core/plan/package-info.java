/** Decides what an instance's graph needs, with no effects of its own. */
@NullMarked
package dev.jackdaw.core.plan;

import org.jspecify.annotations.NullMarked;
