/** Follows the cluster with shared watches, and tells the views when to look again. */
@NullMarked
package dev.jackdaw.console.cluster;

import org.jspecify.annotations.NullMarked;
