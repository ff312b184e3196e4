package dev.jackdaw.core.document;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds where a part of a string was written. Folding and indentation change only white space, so
 * in every style the n-th visible character of the value is the n-th visible one of the source.
 */
final class ScalarOffsets {
  /** The anchor, tag, quote or block header that comes before the content. */
  private static final Pattern OPENING =
      Pattern.compile("(?:[&!]\\S*+\\s*+(?:#.*+\\s*+)*+)*+(?:(?<quote>[\"'])|[|>].*+)?");

  private static final Pattern ESCAPE =
      Pattern.compile("(?s)\\\\(?:x\\p{XDigit}{2}|u\\p{XDigit}{4}|U\\p{XDigit}{8}|.)");
  private static final Pattern BLANK_ESCAPE =
      Pattern.compile("\\\\(?:[ntr\\s]|(?:x|u00|U000000)(?:20|0[9aAdD]))");

  private final String written;
  private final String quote;
  private int position;

  private ScalarOffsets(String written) {
    this.written = written;
    Matcher opening = OPENING.matcher(written);
    boolean opens = opening.lookingAt();
    this.position = opens ? opening.end() : 0;
    this.quote = opens && opening.group("quote") != null ? opening.group("quote") : "";
  }

  /** The part of {@code scalar} that spells {@code value} from {@code start} to {@code end}. */
  static Span narrow(Span scalar, String value, int start, int end) {
    var cursor = new ScalarOffsets(scalar.text());
    int first = -1;
    for (int i = 0; i < Math.min(end, value.length()); i = value.offsetByCodePoints(i, 1)) {
      if (!isBlank(value.charAt(i))) {
        cursor.skipBlanks();
        if (first < 0 && i >= start) {
          first = cursor.position;
        }
        cursor.skipCodePoint(value.codePointAt(i));
      }
    }
    return new Span(
        scalar.source(),
        scalar.start() + (first < 0 ? cursor.position : first),
        scalar.start() + cursor.position);
  }

  private void skipBlanks() {
    while (position < written.length()) {
      int blank = isBlank(written.charAt(position)) ? 1 : lengthOf(BLANK_ESCAPE);
      if (blank == 0) {
        return;
      }
      position += blank;
    }
  }

  private void skipCodePoint(int codePoint) {
    int length = lengthOf(ESCAPE);
    if (length == 0) {
      length = quote.equals("'") && codePoint == '\'' ? 2 : Character.charCount(codePoint);
    } else if (written.charAt(position + 1) == 'u') {
      length *= Character.charCount(codePoint); // JSON escapes each half of a surrogate pair.
    }
    position = Math.min(position + length, written.length());
  }

  private int lengthOf(Pattern escape) {
    if (!quote.equals("\"") || !written.startsWith("\\", position)) {
      return 0;
    }
    Matcher matcher = escape.matcher(written).region(position, written.length());
    return matcher.lookingAt() ? matcher.end() - position : 0;
  }

  private static boolean isBlank(char c) {
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
  }
}
