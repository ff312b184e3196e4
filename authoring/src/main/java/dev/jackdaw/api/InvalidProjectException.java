package dev.jackdaw.api;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** Something was asked of a project that its mistakes do not allow. */
public final class InvalidProjectException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient List<Diagnostic> diagnostics;

  InvalidProjectException(List<Diagnostic> diagnostics) {
    super(diagnostics.stream().map(Diagnostic::toString).collect(joining("\n")));
    this.diagnostics = diagnostics;
  }

  /** Returns the mistakes, of which there is at least one. */
  public List<Diagnostic> diagnostics() {
    return diagnostics;
  }
}
