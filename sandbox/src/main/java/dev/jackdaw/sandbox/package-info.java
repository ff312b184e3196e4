/** A real Kubernetes control plane on this machine, with no nodes and no containers. */
@NullMarked
package dev.jackdaw.sandbox;

import org.jspecify.annotations.NullMarked;
