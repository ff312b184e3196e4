package dev.jackdaw.lsp;

import static java.util.Objects.requireNonNull;

import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.ParsedFile;
import dev.jackdaw.core.document.Source;
import dev.jackdaw.core.document.Span;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A position in a key or a value, with the document around it, even if that does not parse. A mark
 * is written at the position, the text is mended until it parses, and the mark is looked for.
 *
 * @param mended has the right values, but not the positions, of the document that is being edited
 * @param before the key's or the value's text up to the position
 * @param after the rest of that text
 */
record Cursor(Document mended, FieldPath path, boolean isKey, String before, String after) {
  private static final String MARK = "jackdawCursorMark";
  private static final int MOST_BROKEN_LINES = 5;
  private static final Pattern UP_TO_KEY = Pattern.compile("(?: *+- )*+ *+[\\w./-]*+");
  private static final Pattern IN_FLOW_KEY = Pattern.compile(".*(?<!\\$)[{,] *+[\\w./-]*+");
  private static final Pattern UP_TO_VALUE = Pattern.compile("(?: *+- )*+ *+(?:[\\w./-]++: ++)?");

  /** Empty in a comment, and where no mending helps. */
  static Optional<Cursor> at(TextFile file, int offset) {
    Span section = file.sectionAt(offset);
    Span line = new Span(file.source, offset, offset).firstLine();
    String text = file.text();
    String above = text.substring(section.start(), line.start());
    String below = text.substring(line.end(), section.end());
    List<String> lines =
        mendings(
            text.substring(line.start(), offset),
            text.substring(offset, Math.max(offset, line.end())));
    // A bracket that is left open further down takes in every line after it.
    return Stream.of(below, "")
        .flatMap(
            rest -> mend(file, lines.stream().map(one -> above + one + rest).toList()).stream())
        .findFirst()
        .stream()
        .flatMap(parsed -> parsed.documents().stream())
        .flatMap(document -> document.objects().stream())
        .flatMap(document -> find(document, FieldPath.ROOT, document.root()).stream())
        .findFirst();
  }

  /** The first text that parses. Another line is given up only if none does. */
  private static Optional<ParsedFile> mend(TextFile file, List<String> texts) {
    List<String> attempts = texts;
    for (int round = 0; round <= MOST_BROKEN_LINES; round++) {
      var next = new ArrayList<String>();
      for (String attempt : attempts) {
        ParsedFile parsed = ParsedFile.of(new Source(file.path.toString(), attempt));
        if (parsed.problems().isEmpty()) {
          return Optional.of(parsed);
        }
        withoutLineAt(parsed.problems().getFirst().at()).ifPresent(next::add);
      }
      attempts = next;
    }
    return Optional.empty();
  }

  /** The forms that the cursor's line may be on its way to, the likeliest first. */
  private static List<String> mendings(String left, String right) {
    var lines = new LinkedHashSet<String>();
    if (UP_TO_KEY.matcher(left).matches() && right.isBlank()) {
      lines.add(left + MARK + ":");
    }
    lines.add(left + MARK + right);
    Matcher key = UP_TO_VALUE.matcher(left);
    int value = key.lookingAt() ? key.end() : 0;
    String written = left.substring(value);
    if (IN_FLOW_KEY.matcher(left).matches() || written.matches("[\"'\\[{].*")) {
      lines.add(left + MARK + closersOf(written));
    }
    // Without quotes, a value can have neither `: ` in it nor `[]` at its start.
    lines.add(left.substring(0, value) + "'" + written.replace("'", "''") + MARK + "'");
    return List.copyOf(lines);
  }

  /** What closes the quotes and brackets that are open at the end of a value. */
  private static String closersOf(String value) {
    var closers = new StringBuilder();
    char quote = 0;
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      if (quote != 0) {
        i += c == '\\' && quote == '"' ? 1 : 0;
        quote = c == quote ? 0 : quote;
      } else if (c == '"' || c == '\'') {
        quote = c;
      } else if (c == '[' || c == '{') {
        closers.insert(0, c == '[' ? ']' : '}');
      } else if ((c == ']' || c == '}') && !closers.isEmpty()) {
        closers.deleteCharAt(0);
      }
    }
    return (quote == 0 ? "" : String.valueOf(quote)) + closers;
  }

  /**
   * The parser may notice a broken line only on a later one, so the cursor's gives way to the one
   * above.
   */
  private static Optional<String> withoutLineAt(Span mistake) {
    Span line = mistake.firstLine();
    while ((line.text().contains(MARK) || line.text().isBlank()) && line.line() > 1) {
      int start = line.source().startOf(line.line() - 1);
      line = new Span(line.source(), start, start).firstLine();
    }
    String text = line.source().text();
    return line.text().contains(MARK) || line.text().isBlank()
        ? Optional.empty()
        : Optional.of(text.substring(0, line.start()) + text.substring(line.end()));
  }

  /** Also takes the mark out of the document. */
  private static Optional<Cursor> find(Document document, FieldPath path, JsonNode value) {
    for (String key : value.propertyNames()) {
      Optional<Cursor> found =
          key.contains(MARK)
              ? Optional.of(inKey(document, path, (ObjectNode) value, key))
              : find(document, path.key(key), value.path(key));
      if (found.isPresent()) {
        return found;
      }
    }
    for (int i = 0; value.isArray() && i < value.size(); i++) {
      Optional<Cursor> found = find(document, path.index(i), value.path(i));
      if (found.isPresent()) {
        return found;
      }
    }
    return Json.text(value).contains(MARK) && !path.isRoot()
        ? Optional.of(inValue(document, path, Json.text(value)))
        : Optional.empty();
  }

  private static Cursor inKey(Document document, FieldPath parent, ObjectNode map, String marked) {
    String[] parts = marked.split(MARK, 2);
    String key = parts[0] + parts[1];
    JsonNode value = requireNonNull(map.remove(marked));
    if (!key.isEmpty() && !map.has(key)) {
      map.set(key, value);
    }
    return new Cursor(document, parent.key(key), true, parts[0], parts[1]);
  }

  private static Cursor inValue(Document document, FieldPath path, String marked) {
    String[] parts = marked.split(MARK, 2);
    JsonNode parent = path.parent().in(document.root());
    switch (path.steps().getLast()) {
      case FieldPath.Key(var name) -> ((ObjectNode) parent).put(name, parts[0] + parts[1]);
      case FieldPath.Index(var position) -> ((ArrayNode) parent).set(position, parts[0] + parts[1]);
    }
    return new Cursor(document, path, false, parts[0], parts[1]);
  }

  JsonNode root() {
    return mended.root();
  }

  /** Where the word would be a value. A word alone in a list's item may become a key or a value. */
  Optional<FieldPath> valuePath() {
    if (!isKey) {
      return Optional.of(path);
    }
    FieldPath item = path.parent();
    return Optional.of(item)
        .filter(_ -> !item.isRoot() && item.steps().getLast() instanceof FieldPath.Index)
        .filter(_ -> item.in(root()).valueStream().allMatch(JsonNode::isNull));
  }
}
