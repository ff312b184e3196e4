package dev.jackdaw.authoring.workspace;

import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.document.Span;
import dev.jackdaw.core.document.Unreadable;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A mistake, at its place in a file. */
public record Problem(Code code, Span at, String message, Optional<String> hint) {
  public static final Comparator<Problem> IN_READING_ORDER =
      Comparator.comparing((Problem problem) -> problem.at().file())
          .thenComparingInt(problem -> problem.at().start());

  public static Problem in(Document document, Diagnostic found) {
    return new Problem(found.code(), document.locate(found.at()), found.message(), found.hint());
  }

  /** A problem with the value at this path. */
  public static Problem in(Document document, Code code, FieldPath path, String message) {
    return in(document, new Diagnostic(code, new Place.Value(path), message));
  }

  public Problem withHint(String hint) {
    return new Problem(code, at, message, Optional.of(hint));
  }

  public static List<Problem> allIn(Document document, List<Diagnostic> found) {
    return found.stream().map(one -> in(document, one)).toList();
  }

  /** Sorts by file and position. A YAML alias can repeat one mistake, so duplicates are dropped. */
  public static List<Problem> inOrder(Stream<Problem> problems) {
    return problems.distinct().sorted(IN_READING_ORDER).toList();
  }

  public static Problem of(Unreadable unreadable) {
    Code code =
        switch (unreadable.reason()) {
          case MALFORMED -> Code.SYNTAX;
          case PAST_LIMIT -> Code.LIMIT_EXCEEDED;
        };
    return new Problem(code, unreadable.at(), unreadable.message(), Optional.empty());
  }
}
