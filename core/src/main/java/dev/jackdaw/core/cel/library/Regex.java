package dev.jackdaw.core.cel.library;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.cel.value.CelFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** RE2 matching, which pays for every character that the matcher looks at. */
public final class Regex {

  private record Compiled(Pattern pattern, long size) {}

  private Regex() {}

  static void declare(CelDeclarations all) {
    all.global("matches(string, string) bool", a -> matcher(a).find());
    all.member("matches(string, string) bool", a -> matcher(a).find());
    all.member("find(string, string) string", a -> findAll(a, 1).stream().findFirst().orElse(""));
    all.memberWithOptional(
        "findAll(string, string, int) list(string)", a -> findAll(a, a.limit(2)));
  }

  private static List<Object> findAll(Arguments a, long limit) {
    Matcher matcher = matcher(a);
    var found = new ArrayList<Object>();
    forEachMatch(
        matcher,
        a.string(0),
        limit,
        () -> found.add(a.newText(a.string(0).substring(matcher.start(), matcher.end()))));
    return found;
  }

  static String replace(Arguments a) {
    String text = a.string(0);
    Matcher matcher = matcher(a);
    a.budget().charge(a.string(2).length() / 4);
    Replacement replacement = Replacement.of(a.string(2), matcher.groupCount());
    var result = new StringBuilder();
    int[] done = {0};
    forEachMatch(
        matcher,
        text,
        a.limit(3),
        () -> {
          a.budget().append(result, text.substring(done[0], matcher.start()));
          replacement.appendTo(result, text, matcher, a.budget());
          done[0] = matcher.end();
        });
    a.budget().append(result, text.substring(done[0]));
    return result.toString();
  }

  private static void forEachMatch(Matcher matcher, String text, long limit, Runnable action) {
    long left = limit;
    int previousEnd = -1;
    int from = 0;
    while (left > 0 && from <= text.length() && matcher.find(from)) {
      int end = matcher.end();
      // As in Go, an empty match right after another match does not count.
      if (end != previousEnd) {
        action.run();
        left--;
      }
      previousEnd = end;
      from =
          end > matcher.start()
              ? end
              : end + (end < text.length() ? Character.charCount(text.codePointAt(end)) : 1);
    }
  }

  /** Whether the pattern matches somewhere in the text. */
  public static boolean finds(String pattern, String text, Budget budget) {
    return matcher(pattern, text, budget).find();
  }

  private static Matcher matcher(Arguments a) {
    return matcher(a.string(1), a.string(0), a.budget());
  }

  private static Matcher matcher(String pattern, String text, Budget budget) {
    Compiled compiled = budget.once(pattern, Compiled.class, () -> compile(pattern, budget));
    budget.charge(4 + compiled.size() / 16);
    return compiled.pattern().matcher(new Metered(text, 1 + compiled.size() / 6, budget));
  }

  /** Why a pattern cannot be used, if it cannot. */
  public static Optional<String> mistakeIn(String pattern) {
    try {
      compile(pattern, new Budget(Long.MAX_VALUE));
      return Optional.empty();
    } catch (CelFailure | Budget.LimitExceeded e) {
      return Optional.ofNullable(e.getMessage());
    }
  }

  /** Why a replacement does not go with a pattern that can be used, if it does not. */
  public static Optional<String> mistakeInReplacement(String replacement, String pattern) {
    try {
      Compiled compiled = compile(pattern, new Budget(Long.MAX_VALUE));
      var _ = Replacement.of(replacement, compiled.pattern().groupCount());
      return Optional.empty();
    } catch (CelFailure | Budget.LimitExceeded e) {
      return Optional.ofNullable(e.getMessage());
    }
  }

  private static Compiled compile(String pattern, Budget budget) {
    long size = RegexSize.of(pattern);
    budget.entries(20 + size + 10L * pattern.length());
    try {
      var compiled = Pattern.compile(pattern);
      return new Compiled(compiled, compiled.programSize());
    } catch (PatternSyntaxException e) {
      throw new CelFailure("the regular expression is not valid: " + e.getDescription());
    }
  }

  private record Metered(String text, long unitsPerCharacter, Budget budget)
      implements CharSequence {
    @Override
    public char charAt(int index) {
      budget.charge(unitsPerCharacter);
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.subSequence(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
