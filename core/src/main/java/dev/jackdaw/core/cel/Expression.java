package dev.jackdaw.core.cel;

import java.util.SequencedSet;

/** A checked string value with expressions in it. Immutable, and safe to share among threads. */
public interface Expression {
  /** The string as its author wrote it, with the delimiters. */
  String source();

  /** The variables that it reads, in order of first mention. */
  SequencedSet<String> references();

  /** The result as JSON. A condition comes back as an object of four strings. */
  Evaluation evaluate(Bindings bindings, Budget budget);
}
