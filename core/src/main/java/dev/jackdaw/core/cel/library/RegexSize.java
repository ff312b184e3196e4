package dev.jackdaw.core.cel.library;

import static java.util.Objects.requireNonNull;

import dev.jackdaw.core.cel.value.Budget;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes a regular expression before it is compiled, since RE2/J would expand any repeats. */
public final class RegexSize {
  /** How often nested repeats may copy their innermost part. Go has the same limit. */
  private static final int MAX_COPIES = 1_000;

  private static final int MAX_NESTING = 200;
  private static final int MAX_SIZE = 20_000;
  private static final Pattern REPEAT = Pattern.compile("\\{(\\d{1,4})(?:,(\\d{1,4})?)?}");

  /** A part of the pattern: its expanded size, and the most copies that it makes of anything. */
  private record Part(long size, long copies) {
    static final Part NOTHING = new Part(0, 1);
    static final Part ONE = new Part(1, 1);

    Part then(Part next) {
      return new Part(size + next.size, Math.max(copies, next.copies));
    }
  }

  private final String pattern;
  private int at;

  private RegexSize(String pattern) {
    this.pattern = pattern;
  }

  /** About how many instructions it compiles to. It throws if that is past a limit. */
  public static long of(String pattern) {
    return new RegexSize(pattern).group(0).size();
  }

  private Part group(int depth) {
    require(depth <= MAX_NESTING, MAX_NESTING + " nested groups");
    Part before = Part.NOTHING;
    Part last = Part.NOTHING;
    while (at < pattern.length()) {
      Matcher repeat =
          pattern.charAt(at) == '{' ? REPEAT.matcher(pattern).region(at, pattern.length()) : null;
      if (repeat != null && repeat.lookingAt()) {
        int times =
            Math.max(
                1, Integer.parseInt(requireNonNull(repeat.group(repeat.group(2) == null ? 1 : 2))));
        last = new Part(last.size() * times, last.copies() * times);
        require(last.copies() <= MAX_COPIES, MAX_COPIES + " repeats");
        at = repeat.end();
      } else if ("*+?".indexOf(pattern.charAt(at)) >= 0) {
        last = last.then(Part.ONE);
        at++;
      } else if (pattern.charAt(at) == ')' && depth > 0) {
        at++;
        break;
      } else {
        Part next = atom(depth);
        before = before.then(last);
        last = next;
      }
      require(before.size() + last.size() <= MAX_SIZE, MAX_SIZE + " instructions");
    }
    return before.then(last);
  }

  private Part atom(int depth) {
    char first = pattern.charAt(at++);
    if (first == '(') {
      return group(depth + 1).then(Part.ONE);
    }
    if (first == '\\' && pattern.startsWith("Q", at)) {
      int start = at;
      skipPast("\\E");
      return new Part(at - start, 1);
    }
    if (first == '\\') {
      skipEscaped();
    } else if (first == '[') {
      skipClass();
    }
    return Part.ONE;
  }

  private void skipEscaped() {
    if (pattern.startsWith("x{", at) || pattern.regionMatches(true, at, "p{", 0, 2)) {
      skipPast("}");
    } else {
      at++;
    }
  }

  private void skipClass() {
    at += pattern.startsWith("^", at) ? 1 : 0;
    at += pattern.startsWith("]", at) ? 1 : 0;
    while (at < pattern.length()) {
      char next = pattern.charAt(at++);
      if (next == ']') {
        return;
      }
      if (next == '\\') {
        skipEscaped();
      } else if (next == '['
          && pattern
              .substring(at, Math.min(pattern.length(), at + 12))
              .matches("(?s):\\^?[a-z]+:].*")) {
        skipPast(":]");
      }
    }
  }

  private void skipPast(String end) {
    int found = pattern.indexOf(end, at);
    at = found < 0 ? pattern.length() : found + end.length();
  }

  private static void require(boolean holds, String limit) {
    if (!holds) {
      throw new Budget.LimitExceeded("a regular expression exceeds the limit of " + limit);
    }
  }
}
