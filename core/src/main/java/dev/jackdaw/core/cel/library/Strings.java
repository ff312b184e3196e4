package dev.jackdaw.core.cel.library;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.jackdaw.core.cel.value.CelFailure;
import dev.jackdaw.core.cel.value.TypeValue;
import java.util.ArrayList;
import java.util.List;

/** Functions on strings. Every index counts code points. */
final class Strings {
  private static final CharMatcher SPACE = CharMatcher.whitespace();

  private Strings() {}

  static void declare(CelDeclarations all) {
    all.member(
        "contains(string, string) bool",
        a -> {
          a.budget().search(a.string(0), a.string(1));
          return a.string(0).contains(a.string(1));
        });
    all.member("startsWith(string, string) bool", a -> a.string(0).startsWith(a.string(1)));
    all.member("endsWith(string, string) bool", a -> a.string(0).endsWith(a.string(1)));
    all.member("lowerAscii(string) string", a -> a.newText(Ascii.toLowerCase(a.string(0))));
    all.member("upperAscii(string) string", a -> a.newText(Ascii.toUpperCase(a.string(0))));
    all.member("trim(string) string", a -> a.newText(SPACE.trimFrom(a.string(0))));
    all.member(
        "reverse(string) string",
        a -> a.newText(new StringBuilder(a.string(0)).reverse().toString()));
    all.global("strings.quote(string) string", a -> a.newText(quote(a.string(0))));
    all.member(
        "format(string, list(dyn)) string",
        a -> CelFormat.apply(a.string(0), a.list(1), a.budget()));
    all.member(
        "charAt(string, int) string",
        a -> {
          int at = offset(a, 1);
          return a.newText(
              at == a.string(0).length() ? "" : Character.toString(a.string(0).codePointAt(at)));
        });
    all.memberWithOptional("substring(string, int, int) string", Strings::substring);
    all.memberWithOptional("indexOf(string, string, int) int", a -> find(a, true));
    all.memberWithOptional("lastIndexOf(string, string, int) int", a -> find(a, false));
    all.memberWithOptional("replace(string, string, string, int) string", Strings::replace);
    all.memberWithOptional("split(string, string, int) list(string)", Strings::split);
    all.memberWithOptional("join(list(string), string) string", Strings::join);
  }

  private static int length(String text) {
    return text.codePointCount(0, text.length());
  }

  /** Where in the receiver the code point is that an argument counts to. */
  private static int offset(Arguments a, int argument) {
    return a.string(0).offsetByCodePoints(0, a.position(argument, length(a.string(0))));
  }

  private static String substring(Arguments a) {
    int start = offset(a, 1);
    int end = a.count() > 2 ? offset(a, 2) : a.string(0).length();
    if (start > end) {
      throw new CelFailure("the start is after the end");
    }
    return a.newText(a.string(0).substring(start, end));
  }

  private static long find(Arguments a, boolean forwards) {
    String text = a.string(0);
    String part = a.string(1);
    a.budget().search(text, part);
    int from = forwards ? 0 : text.length();
    if (a.count() > 2) {
      if (a.integer(2) >= length(text)) {
        return part.isEmpty() ? length(text) : -1;
      }
      from = offset(a, 2);
    }
    int found = forwards ? text.indexOf(part, from) : text.lastIndexOf(part, from);
    return found < 0 ? -1 : text.codePointCount(0, found);
  }

  private static String replace(Arguments a) {
    String text = a.string(0);
    String old = a.string(1);
    a.budget().search(text, old);
    var result = new StringBuilder();
    int done = 0;
    int found = text.indexOf(old);
    for (long left = a.limit(3); left > 0 && found >= 0; left--) {
      a.budget().append(result, text.substring(done, found));
      a.budget().append(result, a.string(2));
      done = found + old.length();
      found = next(text, old, done);
    }
    a.budget().append(result, text.substring(done));
    return result.toString();
  }

  /** The next occurrence. The empty string occurs after each code point. */
  private static int next(String text, String part, int from) {
    if (!part.isEmpty()) {
      return text.indexOf(part, from);
    }
    return from < text.length() ? text.offsetByCodePoints(from, 1) : -1;
  }

  private static List<Object> split(Arguments a) {
    String text = a.string(0);
    String separator = a.string(1);
    a.budget().search(text, separator);
    var parts = new ArrayList<Object>();
    if (a.limit(2) == 0 || (text.isEmpty() && separator.isEmpty())) {
      return parts;
    }
    int done = 0;
    int found = next(text, separator, 0);
    while (found >= 0 && found < text.length() && parts.size() + 1 < a.limit(2)) {
      parts.add(a.newText(text.substring(done, found)));
      done = found + separator.length();
      found = next(text, separator, done);
    }
    parts.add(a.newText(text.substring(done)));
    return parts;
  }

  private static String join(Arguments a) {
    var result = new StringBuilder();
    String separator = "";
    for (Object item : a.list(0)) {
      if (!(item instanceof String text)) {
        throw new CelFailure("an item is " + TypeValue.of(item) + ", not a string");
      }
      a.budget().append(result, separator);
      a.budget().append(result, text);
      separator = a.count() > 1 ? a.string(1) : "";
    }
    return result.toString();
  }

  private static String quote(String text) {
    var quoted = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      int escape = "\007\b\f\n\r\t\013\\\"".indexOf(text.charAt(i));
      if (escape < 0) {
        quoted.append(text.charAt(i));
      } else {
        quoted.append('\\').append("abfnrtv\\\"".charAt(escape));
      }
    }
    return quoted.append('"').toString();
  }
}
