package dev.jackdaw.core.cel.library;

import com.google.re2j.Matcher;
import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.cel.value.CelFailure;

/**
 * What {@code regex.replace} puts in place of a match. As in cel-go, a backslash and a digit stand
 * for that group, and two backslashes for one.
 */
record Replacement(String template, boolean readsGroups) {
  /** To find any group, the matcher keeps every group's position for each way of matching. */
  private static final int MOST_GROUPS = 100;

  /** Fails whether or not anything matches, so that a mistake does not wait for some input. */
  static Replacement of(String template, int groups) {
    boolean readsGroups = false;
    for (int at = template.indexOf('\\'); at >= 0; at = template.indexOf('\\', at + 2)) {
      char next = at + 1 < template.length() ? template.charAt(at + 1) : ' ';
      if (next != '\\' && (next < '0' || next > '9')) {
        throw new CelFailure("a backslash in the replacement needs a digit or a second backslash");
      }
      if (next != '\\' && next - '0' > groups) {
        throw new CelFailure("the replacement names a group that the regular expression lacks");
      }
      readsGroups |= next != '\\' && next != '0';
    }
    if (readsGroups && groups > MOST_GROUPS) {
      throw new Budget.LimitExceeded(
          "the regular expression has more groups than the limit of " + MOST_GROUPS);
    }
    return new Replacement(template, readsGroups);
  }

  void appendTo(StringBuilder result, String text, Matcher match, Budget budget) {
    if (readsGroups) {
      long length = match.end() - match.start() + 1L;
      budget.read(length * match.pattern().programSize() * match.groupCount());
    }
    int done = 0;
    for (int at = template.indexOf('\\'); at >= 0; at = template.indexOf('\\', done)) {
      budget.append(result, template.substring(done, at));
      int group = template.charAt(at + 1) - '0';
      if (template.charAt(at + 1) == '\\') {
        budget.append(result, "\\");
      } else if (match.start(group) >= 0) {
        budget.append(result, text.substring(match.start(group), match.end(group)));
      }
      done = at + 2;
    }
    budget.append(result, template.substring(done));
  }
}
