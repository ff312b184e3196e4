package dev.jackdaw.authoring.report;

import java.util.List;
import java.util.Locale;

/** Small pieces of English. */
public final class Words {
  private Words() {}

  /** For example {@code 1 error} or {@code 1,200 errors}. */
  public static String count(long number, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
  }

  /** At most this many characters of the text, with dots after them if it has more. */
  public static String cut(String text, int longest) {
    return text.codePointCount(0, text.length()) <= longest
        ? text
        : text.substring(0, text.offsetByCodePoints(0, longest)) + "...";
  }

  /** For example {@code a, b and 7 more}. */
  public static String some(List<String> items, int most) {
    String shown = String.join(", ", items.subList(0, Math.min(most, items.size())));
    return items.size() <= most
        ? shown
        : String.format(Locale.ROOT, "%s and %,d more", shown, items.size() - most);
  }
}
