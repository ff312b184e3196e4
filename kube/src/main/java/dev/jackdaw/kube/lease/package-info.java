/** Leader election on a Lease, by the rules that client-go follows. */
@NullMarked
package dev.jackdaw.kube.lease;

import org.jspecify.annotations.NullMarked;
