package dev.jackdaw.core.diagnostic;

import dev.jackdaw.core.document.Place;

/**
 * Something that Jackdaw accepts and kro refuses.
 *
 * @param fault the id under which the manual lists the difference, such as {@code E6}
 */
public record KroDifference(String fault, Place at, String message) {
  /** The heading under which the manual lists what Jackdaw adds to kro's language. */
  public static final String ADDITION = "Additions";
}
