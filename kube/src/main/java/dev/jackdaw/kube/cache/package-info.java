/** Objects kept current by a list and a watch. */
@NullMarked
package dev.jackdaw.kube.cache;

import org.jspecify.annotations.NullMarked;
