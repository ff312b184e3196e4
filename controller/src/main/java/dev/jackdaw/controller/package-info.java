/** Keeps a cluster converged. */
@NullMarked
package dev.jackdaw.controller;

import org.jspecify.annotations.NullMarked;
