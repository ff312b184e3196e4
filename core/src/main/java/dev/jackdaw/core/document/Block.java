package dev.jackdaw.core.document;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The lines of one field or item in YAML's block style, with the comments above it.
 *
 * @param start of its first comment's line
 * @param keyStart for an item, its dash
 * @param end past its last line break
 * @param children empty unless its value is a block map or list that can be edited part by part
 */
record Block(
    FieldPath path,
    PositionedValue value,
    int start,
    int keyStart,
    int keyEnd,
    int end,
    List<Block> children) {

  /**
   * A whole document, which has no key. The comments above its first field are not that field's.
   */
  static Block of(String text, PositionedValue top) {
    int start = lineStart(text, top.start());
    int limit = start;
    do {
      limit = nextLine(text, limit);
    } while (limit < text.length()
        && !text.startsWith("---", limit)
        && !text.startsWith("...", limit));
    int end = beforeComments(text, limit, top.end());
    return new Block(
        FieldPath.ROOT,
        top,
        start,
        start,
        start,
        end,
        partsOf(text, FieldPath.ROOT, top, start, start, end));
  }

  private record Head(FieldPath path, PositionedValue value, int keyStart, int keyEnd) {}

  /** The first part's comments may begin at {@code from}. */
  private static List<Block> partsOf(
      String text, FieldPath path, PositionedValue value, int keyEnd, int from, int end) {
    List<Head> heads = headsOf(text, path, value, keyEnd);
    var parts = new ArrayList<Block>();
    int start = heads.isEmpty() ? from : Math.min(from, lineStart(text, heads.getFirst().keyStart));
    for (int i = 0; i < heads.size(); i++) {
      Head head = heads.get(i);
      int next =
          i + 1 == heads.size()
              ? end
              : beforeComments(
                  text,
                  lineStart(text, heads.get(i + 1).keyStart),
                  Math.max(head.keyEnd, head.value.end()));
      List<Block> inner =
          partsOf(text, head.path, head.value, head.keyEnd, nextLine(text, head.keyEnd), next);
      parts.add(new Block(head.path, head.value, start, head.keyStart, head.keyEnd, next, inner));
      start = next;
    }
    return parts;
  }

  /** None for an alias, or where one is merged in, since those are written elsewhere. */
  private static List<Head> headsOf(String text, FieldPath path, PositionedValue value, int after) {
    if (value.start() < after || isFlow(text, value)) {
      return List.of();
    }
    var heads = new ArrayList<Head>();
    for (Map.Entry<String, PositionedValue.Field> entry : value.fields().entrySet()) {
      PositionedValue.Field field = entry.getValue();
      heads.add(
          new Head(path.key(entry.getKey()), field.value(), field.keyStart(), field.keyEnd()));
    }
    for (PositionedValue item : value.items()) {
      int dash = text.lastIndexOf('-', item.start() - 1);
      heads.add(new Head(path.index(heads.size()), item, dash, dash + 1));
    }
    int last = after;
    for (Head head : heads) {
      if (head.keyStart < last
          || column(text, head.keyStart) != column(text, heads.getFirst().keyStart)
          || !text.substring(lineStart(text, head.keyStart), head.keyStart).matches("[ -]*")) {
        return List.of();
      }
      last = nextLine(text, head.keyStart);
    }
    return heads;
  }

  static boolean isFlow(String text, PositionedValue value) {
    return value.value().isContainer()
        && value.start() < text.length()
        && "{[".indexOf(text.charAt(value.start())) >= 0;
  }

  /** Goes up from a line's start over blank lines and comments, but not into a value. */
  private static int beforeComments(String text, int from, int valueEnd) {
    int at = from;
    while (at > 0
        && lineStart(text, at - 1) >= valueEnd
        && text.substring(lineStart(text, at - 1), at).matches("(?s)\\s*+(#.*)?")) {
      at = lineStart(text, at - 1);
    }
    return at;
  }

  static int column(String text, int offset) {
    return offset - lineStart(text, offset);
  }

  static int lineStart(String text, int offset) {
    return text.lastIndexOf('\n', offset - 1) + 1;
  }

  static int nextLine(String text, int offset) {
    int lineFeed = text.indexOf('\n', offset);
    return lineFeed < 0 ? text.length() : lineFeed + 1;
  }
}
