package dev.jackdaw.core.document;

import java.util.Objects;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;

/** Rewords the parser's commonest complaints, which speak of its tokens, for an author. */
final class SyntaxMessages {
  private SyntaxMessages() {}

  static String of(MarkedYamlEngineException failure) {
    String context = Objects.requireNonNullElse(failure.getContext(), "");
    String problem = failure.getProblem();
    if (problem.startsWith("mapping values are not allowed")) {
      return "a key cannot start here: check the indentation, or quote a value that holds `: `";
    }
    if (problem.contains("(TAB)")) {
      return "a tab cannot indent YAML: use spaces";
    }
    if (problem.contains("cannot start any token")) {
      return "a plain value cannot start with this character: quote it, or remove it";
    }
    if (context.contains("quoted scalar") && problem.contains("end of stream")) {
      return "this quote is never closed";
    }
    if (problem.contains("unknown escape character")) {
      return "unknown escape: between double quotes, a backslash is written `\\\\`";
    }
    if (problem.startsWith("expected <block end>")) {
      return problem.contains("<block mapping start>") || problem.contains("<block sequence start>")
          ? "this is not indented like the entries before it"
          : "the entry before this has ended: check the indentation, or quote the whole value";
    }
    if (context.contains("flow") && problem.startsWith("expected ','")) {
      return problem.replaceFirst(", but got.*", "")
          + ": inside brackets, quote any value that holds `${ }` or other brackets";
    }
    return context.isEmpty() ? problem : context + ": " + problem;
  }
}
