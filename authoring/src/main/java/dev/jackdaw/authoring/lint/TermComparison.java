package dev.jackdaw.authoring.lint;

import static java.util.stream.Collectors.joining;

import dev.jackdaw.core.cel.Term;
import dev.jackdaw.core.graph.Graph;
import java.util.List;
import java.util.Set;

/** What can be told of terms by looking at them. */
final class TermComparison {
  static final Term.Read NAME = new Term.Read(Graph.INSTANCE, List.of("metadata", "name"));
  static final Term.Read NAMESPACE =
      new Term.Read(Graph.INSTANCE, List.of("metadata", "namespace"));

  private TermComparison() {}

  /**
   * Whether the two are unequal for every instance, short of one whose name is chosen to make them
   * equal.
   */
  static boolean differ(Term one, Term other) {
    if (one instanceof Term.Absent || other instanceof Term.Absent) {
      return !one.equals(other);
    }
    if (!isPlain(one) || !isPlain(other) || describe(one).equals(describe(other))) {
      return false;
    }
    return Set.copyOf(unknowns(one)).equals(Set.copyOf(unknowns(other))) || endsDiffer(one, other);
  }

  /** Whether it is only constants and fields, joined. */
  static boolean isPlain(Term term) {
    return term.pieces().stream()
        .allMatch(piece -> piece instanceof Term.Constant || piece instanceof Term.Read);
  }

  /** Whether it is one value for all the instances in a namespace. */
  static boolean isShared(Term term) {
    return term.reads().stream().allMatch(NAMESPACE::equals);
  }

  /** As a template would have it, with an ellipsis for what is computed. */
  static String describe(Term term) {
    return term.pieces().stream()
        .map(
            piece ->
                switch (piece) {
                  case Term.Constant _ -> piece.constant();
                  case Term.Read _ -> "${" + piece + "}";
                  default -> "${…}";
                })
        .collect(joining());
  }

  /** What the term reads, other than the instance's name and namespace. */
  static List<Term.Read> unknowns(Term term) {
    return term.reads().stream()
        .filter(read -> !read.equals(NAME) && !read.equals(NAMESPACE))
        .toList();
  }

  private static boolean endsDiffer(Term one, Term other) {
    String end = one.pieces().getLast().constant();
    String otherEnd = other.pieces().getLast().constant();
    return !end.endsWith(otherEnd) && !otherEnd.endsWith(end);
  }
}
