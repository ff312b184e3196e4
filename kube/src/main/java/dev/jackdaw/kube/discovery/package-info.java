/** Which kinds a cluster serves, and their schemas. */
@NullMarked
package dev.jackdaw.kube.discovery;

import org.jspecify.annotations.NullMarked;
