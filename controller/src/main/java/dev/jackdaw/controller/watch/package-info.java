/** Shares watch caches among the instances that need them. */
@NullMarked
package dev.jackdaw.controller.watch;

import org.jspecify.annotations.NullMarked;
