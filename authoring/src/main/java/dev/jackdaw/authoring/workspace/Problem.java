package dev.jackdaw.authoring.workspace;

import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.Span;
import dev.jackdaw.core.document.Unreadable;
import java.util.Comparator;
import java.util.Optional;

/** A mistake, at its place in a file. */
public record Problem(Code code, Span at, String message, Optional<String> hint) {
  public static final Comparator<Problem> IN_READING_ORDER =
      Comparator.comparing((Problem problem) -> problem.at().file())
          .thenComparingInt(problem -> problem.at().start());

  public static Problem in(Document document, Diagnostic found) {
    return new Problem(found.code(), document.locate(found.at()), found.message(), found.hint());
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
