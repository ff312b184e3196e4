/** Blocking requests to an API server, on Jackson trees. */
@NullMarked
package dev.jackdaw.kube.rest;

import org.jspecify.annotations.NullMarked;
