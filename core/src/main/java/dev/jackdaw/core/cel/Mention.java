package dev.jackdaw.core.cel;

import dev.jackdaw.core.document.Place;

/**
 * One place where an expression names a variable.
 *
 * @param survivesExclusion whether it is a resource that is reached through {@code resources}
 */
public record Mention(String name, Place at, boolean survivesExclusion) {}
