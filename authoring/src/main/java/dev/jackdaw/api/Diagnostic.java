package dev.jackdaw.api;

import dev.jackdaw.authoring.workspace.Problem;
import java.util.List;
import java.util.Optional;

/**
 * A mistake, as {@code jackdaw validate} reports it.
 *
 * @param file the path as it was given, or the name of a text
 * @param line counted from 1
 * @param column counted from 1, in code points
 * @param code a stable name for the sort of mistake, such as {@code unknown-field}
 * @param message what is wrong, in words that may change
 * @param hint what to try
 */
public record Diagnostic(
    String file, int line, int column, String code, String message, Optional<String> hint) {
  static List<Diagnostic> of(List<Problem> problems) {
    return problems.stream()
        .map(
            one ->
                new Diagnostic(
                    one.at().file(),
                    one.at().line(),
                    one.at().column(),
                    one.code().id(),
                    one.message(),
                    one.hint()))
        .toList();
  }

  /** For example {@code app.yaml:24:33: error[unknown-field]: ...}. */
  @Override
  public String toString() {
    return "%s:%s:%s: error[%s]: %s".formatted(file, line, column, code, message);
  }
}
