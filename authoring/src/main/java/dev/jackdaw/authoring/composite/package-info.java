/** Runs Crossplane's pipelines with no cluster. */
@NullMarked
package dev.jackdaw.authoring.composite;

import org.jspecify.annotations.NullMarked;
