package dev.jackdaw.core.diagnostic;

import dev.jackdaw.core.document.Place;
import java.util.Optional;

/** One mistake in a document. */
public record Diagnostic(Code code, Place at, String message, Optional<String> hint) {
  public Diagnostic(Code code, Place at, String message) {
    this(code, at, message, Optional.empty());
  }

  public Diagnostic withHint(String hint) {
    return new Diagnostic(code, at, message, Optional.of(hint));
  }

  /** One line with the field path, for where there is no file to point into. */
  public String describe() {
    String where = at.path().isRoot() ? "" : at.path() + ": ";
    return where + message + hint.map(" (%s)"::formatted).orElse("");
  }
}
