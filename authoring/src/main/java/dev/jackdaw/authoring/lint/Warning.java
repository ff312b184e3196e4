package dev.jackdaw.authoring.lint;

import dev.jackdaw.core.diagnostic.Diagnostic;

/**
 * What a rule has found. Its subject is a resource's id, {@code status}, or an input such as {@code
 * spec.region}.
 */
record Warning(String subject, Diagnostic diagnostic) {}
