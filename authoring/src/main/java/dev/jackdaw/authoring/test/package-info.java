/** Runs a definition's tests, from `*.test.yaml` files. */
@NullMarked
package dev.jackdaw.authoring.test;

import org.jspecify.annotations.NullMarked;
