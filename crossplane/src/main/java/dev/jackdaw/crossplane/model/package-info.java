/** Crossplane's kinds: XRDs and their CRDs, Compositions and their revisions, and XRs. */
@NullMarked
package dev.jackdaw.crossplane.model;

import org.jspecify.annotations.NullMarked;
