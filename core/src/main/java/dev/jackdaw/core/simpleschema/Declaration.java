package dev.jackdaw.core.simpleschema;

import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Place;

/** A field's string, {@code TYPE} or {@code TYPE | MARKERS}, and where it was written. */
record Declaration(String text, FieldPath path) {
  boolean hasMarkers() {
    return text.indexOf('|') >= 0;
  }

  /** The offset of the first {@code |}, or the length if there is none. */
  int typeEnd() {
    return hasMarkers() ? text.indexOf('|') : text.length();
  }

  Place at(int start, int end) {
    return start < end ? new Place.Within(path, start, end) : new Place.Value(path);
  }

  String fieldName() {
    return path.steps().getLast() instanceof FieldPath.Key(var name) ? name : path.toString();
  }

  /** The first offset at or after {@code start} that holds no whitespace. */
  int skipSpace(int start) {
    int offset = start;
    while (offset < text.length() && isSpace(text.charAt(offset))) {
      offset++;
    }
    return offset;
  }

  /** Where the range would end without its trailing whitespace. */
  int trimEnd(int start, int end) {
    int offset = end;
    while (offset > start && isSpace(text.charAt(offset - 1))) {
      offset--;
    }
    return offset;
  }

  /** Unicode's White_Space, which unlike Java's own notion includes the no-break spaces. */
  static boolean isSpace(char c) {
    return Character.isSpaceChar(c) || (c >= '\t' && c <= '\r') || c == 0x85;
  }
}
