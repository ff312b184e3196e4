package dev.jackdaw.core.diagnostic;

import dev.jackdaw.core.document.Place;

/**
 * Something that Jackdaw accepts and at least one version of kro refuses.
 *
 * @param fault the id under which the manual lists the difference, such as {@code E6}
 * @param needs what a version of kro must have to accept it
 */
public record KroDifference(String fault, Place at, String message, KroFeature needs) {
  /** The heading under which the manual lists what Jackdaw adds to kro's language. */
  public static final String ADDITION = "Additions";

  /** The heading under which the manual lists what only some versions of kro accept. */
  public static final String VERSIONS = "Versions of kro";

  public boolean isRefusedBy(KroVersion version) {
    return !needs.isIn(version);
  }

  /** What {@code validate --portable} reports. */
  public Diagnostic asRefusalBy(KroVersion version) {
    String others = needs.since().map(" and kro %s accept"::formatted).orElse(" accepts");
    return new Diagnostic(Code.NOT_PORTABLE, at, message)
        .withHint(
            "Jackdaw%s this and kro %s does not: see %s in the manual"
                .formatted(others, version.release(), fault));
  }
}
