package dev.jackdaw.core.simpleschema;

import com.google.re2j.Pattern;
import dev.jackdaw.core.cel.library.RegexSize;
import dev.jackdaw.core.cel.value.Budget;
import java.util.HashSet;
import java.util.Set;

/** Compiles the patterns of one schema, up to a limit on their size together. */
final class Patterns {
  private static final int MAX_INSTRUCTIONS = 1_000_000;

  private final Set<String> valid = new HashSet<>();
  private long instructions;

  /** Throws if the pattern is invalid or passes a limit. False for all after the total has. */
  boolean compiles(String pattern) {
    if (instructions <= MAX_INSTRUCTIONS && !valid.contains(pattern)) {
      instructions += RegexSize.of(pattern);
      if (instructions > MAX_INSTRUCTIONS) {
        throw new Budget.LimitExceeded(
            "the patterns together exceed the limit of " + MAX_INSTRUCTIONS + " instructions");
      }
      valid.add(Pattern.compile(pattern).pattern());
    }
    return valid.contains(pattern);
  }
}
