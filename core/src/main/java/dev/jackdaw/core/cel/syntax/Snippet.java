package dev.jackdaw.core.cel.syntax;

import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Place;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The text of one expression, and where it is.
 *
 * @param whole the string that holds it
 */
public record Snippet(String whole, FieldPath path, int start, int end) {
  private static final Pattern TOKEN =
      Pattern.compile("`[^`]*+`|\\w++|[=!<>]=|&&|\\|\\||.|$", Pattern.DOTALL);

  public String text() {
    return whole.substring(start, end);
  }

  public Place.Within place() {
    return new Place.Within(path, start, end);
  }

  /** The offset in the whole string of a code point of the expression. */
  int offsetOf(int codePoint) {
    int count = whole.codePointCount(start, end);
    int index = Math.clamp(codePoint, 0, count);
    // Every node asks, so walking the text each time would be quadratic.
    return count == end - start ? start + index : whole.offsetByCodePoints(start, index);
  }

  /** The token at an offset of the whole string; past the last one, the closing brace. */
  Place.Within tokenAt(int offset) {
    if (offset >= end) {
      return new Place.Within(path, end, Math.min(end + 1, whole.length()));
    }
    if (whole.charAt(offset) == '"' || whole.charAt(offset) == '\'') {
      return new Place.Within(path, offset, Math.min(end, Scanner.CEL.endOfString(whole, offset)));
    }
    Matcher token = TOKEN.matcher(whole).region(offset, end);
    return new Place.Within(path, offset, token.lookingAt() ? token.end() : offset);
  }

  /** The name that follows the dot at this offset. */
  Place.Within nameAfter(int dot) {
    int at = dot;
    while (at < end && ".? \t\r\n".indexOf(whole.charAt(at)) >= 0) {
      at++;
    }
    return tokenAt(at);
  }

  /** The name before the parenthesis at this offset. */
  Place.Within nameBefore(int parenthesis) {
    int at = parenthesis;
    while (at > start && Character.isWhitespace(whole.charAt(at - 1))) {
      at--;
    }
    while (at > start
        && (Character.isLetterOrDigit(whole.charAt(at - 1)) || whole.charAt(at - 1) == '_')) {
      at--;
    }
    return tokenAt(at);
  }

  /** An offset in words, for a message that has no file to point into. */
  public String describe(int offset) {
    int lineStart = whole.lastIndexOf('\n', offset - 1) + 1;
    String column = "column " + (whole.codePointCount(lineStart, offset) + 1);
    return lineStart == 0
        ? "at " + column
        : "at line " + (whole.substring(0, lineStart).lines().count() + 1) + ", " + column;
  }
}
