/** Writes problems for people, for scripts and for code scanning. */
@NullMarked
package dev.jackdaw.authoring.report;

import org.jspecify.annotations.NullMarked;
