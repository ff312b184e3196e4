package dev.jackdaw.core.document;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Gives a document a new value, and leaves the text of whatever stays the same as it is. The
 * library's emitter can keep comments, but it lays every line out afresh.
 */
public final class YamlEditor {
  private static final Pattern COMMENT = Pattern.compile("(?<!\\S)#[^\\r\\n]*");
  private static final Pattern SIMPLE = Pattern.compile("[A-Za-z][\\w./-]*");
  private static final Pattern BLANK_LINES = Pattern.compile("^(\\r?\\n)*");

  private final String text;
  private final String lineBreak;
  private final Block root;
  private final Map<FieldPath, FieldPath> origins;
  private final Map<FieldPath, Block> blocks = new HashMap<>();
  private final int indent;

  /**
   * The value that a document is to have.
   *
   * @param origins for a new field, the old one whose place and comments it takes
   */
  public record Edit(Document document, JsonNode value, Map<FieldPath, FieldPath> origins) {}

  private YamlEditor(String text, Edit edit) {
    this.text = text;
    origins = edit.origins;
    root = Block.of(text, edit.document.top());
    String firstLine = text.substring(root.start(), Block.nextLine(text, root.start()));
    lineBreak = firstLine.endsWith("\r\n") ? "\r\n" : "\n";
    index(root);
    indent =
        root.children().stream()
            .filter(field -> field.value().value().isObject() && !field.children().isEmpty())
            .map(field -> columnOf(field.children().getFirst()) - columnOf(field))
            .findFirst()
            .orElse(2);
  }

  /**
   * Takes an edit for each document of the file, in order. The result has been read back. It is
   * empty if that gave other values, as when an anchor that is used elsewhere would change.
   */
  public static Optional<String> rewrite(Source file, List<Edit> edits) {
    // Where lines end in a carriage return alone, a line feed stands in for it at the same offset.
    boolean swapsLineEnds = !file.text().contains("\n") && file.text().contains("\r");
    String text = swapsLineEnds ? file.text().replace('\r', '\n') : file.text();
    var result = new StringBuilder();
    int done = 0;
    for (Edit edit : edits) {
      PositionedValue top = edit.document.top();
      if (!Json.same(top.value(), edit.value)) {
        var editor = new YamlEditor(text, edit);
        boolean isBlock = !editor.root.children().isEmpty();
        int start = isBlock ? editor.root.start() : top.start();
        int end = isBlock ? editor.root.end() : top.end();
        result.append(text, done, start).append(editor.document(edit.value, start, end));
        done = end;
      }
    }
    String edited = result.append(text, done, text.length()).toString();
    String rewritten = swapsLineEnds ? edited.replace('\n', '\r') : edited;
    ParsedFile read = ParsedFile.of(new Source(file.name(), rewritten));
    boolean isRight =
        read.problems().isEmpty()
            && read.documents().size() == edits.size()
            && IntStream.range(0, edits.size())
                .allMatch(i -> Json.same(read.documents().get(i).root(), edits.get(i).value));
    return isRight ? Optional.of(rewritten) : Optional.empty();
  }

  private void index(Block block) {
    blocks.put(block.path(), block);
    block.children().forEach(this::index);
  }

  private String document(JsonNode wanted, int start, int end) {
    String body =
        root.children().isEmpty()
            ? inline(root.value(), wanted, FieldPath.ROOT)
            : fields(root, wanted, FieldPath.ROOT);
    if (text.charAt(end - 1) != '\n' && body.endsWith(lineBreak)) {
      body = body.substring(0, body.length() - lineBreak.length());
    }
    return missingComments(commentsIn(root.value(), start, end), body, 0) + body;
  }

  /** A field or an item, at the column that it had. */
  private String write(Block old, String key, JsonNode wanted, FieldPath at) {
    String above = text.substring(old.start(), Block.lineStart(text, old.keyStart()));
    String head = " ".repeat(columnOf(old)) + key;
    PositionedValue value = old.value();
    if (Json.same(value.value(), wanted)) {
      return above + head + lines(old.keyEnd(), old.end());
    }
    if (!old.children().isEmpty() && hasSameShape(value.value(), wanted)) {
      Block first = old.children().getFirst();
      String parts = wanted.isObject() ? fields(old, wanted, at) : items(old, wanted, at);
      if (first.start() > old.keyStart()) {
        return above + head + text.substring(old.keyEnd(), first.start()) + parts;
      }
      // An item's first field shares the line of its dash.
      String dash = head + text.substring(old.keyEnd(), first.keyStart());
      return above + parts.replaceFirst("(?m)^ {%d}(?=[^\\s#])".formatted(dash.length()), dash);
    }
    boolean isOwnText = value.start() >= old.keyEnd() && value.start() < value.end();
    boolean isOneLine = value.end() < Block.nextLine(text, value.start());
    String own =
        isOwnText
                && (Block.isFlow(text, value)
                    || (isOneLine && old.children().isEmpty() && !wanted.isContainer()))
            ? head
                + text.substring(old.keyEnd(), value.start())
                + inline(value, wanted, at)
                + lines(value.end(), old.end())
            : fresh(at.steps().getLast(), wanted, at, columnOf(old));
    return above
        + missingComments(commentsIn(value, old.keyEnd(), old.end()), own, columnOf(old))
        + own;
  }

  private String items(Block list, JsonNode wanted, FieldPath at) {
    return IntStream.range(0, wanted.size())
        .mapToObj(i -> write(list.children().get(i), "-", wanted.path(i), at.index(i)))
        .collect(Collectors.joining());
  }

  private String fields(Block map, JsonNode wanted, FieldPath at) {
    int column = columnOf(map.children().getFirst());
    var written = new StringBuilder();
    for (String name : order(map.value(), map.path(), wanted, at)) {
      Block old = blocks.get(map.path().key(name));
      if (old == null) {
        written.append(added(name, wanted.path(name), at.key(name), column));
      } else if (wanted.has(name)) {
        String key = text.substring(old.keyStart(), old.keyEnd());
        written.append(write(old, key, wanted.path(name), at.key(name)));
      } else {
        written.append(remainsOf(old));
      }
    }
    return written.toString();
  }

  /** The old keys, wanted or not. A new key follows the one that it comes from, or goes last. */
  private Set<String> order(PositionedValue old, FieldPath was, JsonNode wanted, FieldPath at) {
    var keys = new LinkedHashSet<String>();
    for (String name : old.fields().keySet()) {
      keys.add(name);
      wanted.propertyNames().stream()
          .filter(added -> !old.fields().containsKey(added))
          .filter(
              added ->
                  originsUnder(at.key(added)).stream()
                      .anyMatch(one -> one.startsWith(was.key(name))))
          .forEach(keys::add);
    }
    keys.addAll(wanted.propertyNames());
    return keys;
  }

  private List<FieldPath> originsUnder(FieldPath at) {
    return origins.entrySet().stream()
        .filter(move -> move.getKey().startsWith(at))
        .map(Map.Entry::getValue)
        .toList();
  }

  private String added(String name, JsonNode wanted, FieldPath at, int column) {
    Optional<Block> origin = Optional.ofNullable(origins.get(at)).map(blocks::get);
    if (origin.isPresent()) {
      return shifted(
          write(origin.get(), string(name), wanted, at), column - columnOf(origin.get()));
    }
    return fresh(new FieldPath.Key(name), wanted, at, column);
  }

  private String fresh(FieldPath.Step step, JsonNode wanted, FieldPath at, int column) {
    if (!(step instanceof FieldPath.Key(var name))) {
      return emitted(Json.array().add(wanted), column);
    }
    if (!wanted.isObject() || wanted.isEmpty()) {
      return emitted(Json.object().set(name, wanted), column);
    }
    String inner =
        wanted.propertyNames().stream()
            .sorted(Comparator.comparingInt(key -> firstOriginUnder(at.key(key))))
            .map(key -> added(key, wanted.path(key), at.key(key), column + indent))
            .collect(Collectors.joining());
    return BLANK_LINES
        .matcher(inner)
        .replaceFirst(
            blank ->
                Matcher.quoteReplacement(
                    blank.group() + " ".repeat(column) + string(name) + ":" + lineBreak));
  }

  private int firstOriginUnder(FieldPath at) {
    return originsUnder(at).stream()
        .flatMap(origin -> Stream.ofNullable(blocks.get(origin)))
        .mapToInt(Block::start)
        .min()
        .orElse(Integer.MAX_VALUE);
  }

  private String emitted(JsonNode value, int column) {
    return shifted(Yaml.write(value).replace("\n", lineBreak), column);
  }

  /** A scalar, or a collection in brackets, which is also what JSON has. */
  private String inline(PositionedValue old, JsonNode wanted, FieldPath at) {
    String own = text.substring(old.start(), old.end());
    if (Json.same(old.value(), wanted)) {
      return own;
    }
    List<PositionedValue> parts =
        old.value().isArray()
            ? old.items()
            : old.fields().values().stream().map(PositionedValue.Field::value).toList();
    int last = old.start();
    for (PositionedValue part : parts) {
      if (part.start() < last) {
        return compact(wanted, isJson());
      }
      last = part.end();
    }
    if (!Block.isFlow(text, old) || parts.isEmpty() || !hasSameShape(old.value(), wanted)) {
      return compact(wanted, isJson() || own.startsWith("\""));
    }
    List<String> names = List.copyOf(old.fields().keySet());
    if (wanted.isObject() && !Set.copyOf(names).equals(Set.copyOf(wanted.propertyNames()))) {
      return inlineFields(old, wanted, at);
    }
    var written = new StringBuilder();
    int done = old.start();
    for (int i = 0; i < parts.size(); i++) {
      FieldPath step = wanted.isArray() ? FieldPath.ROOT.index(i) : FieldPath.of(names.get(i));
      written.append(text, done, parts.get(i).start());
      written.append(inline(parts.get(i), step.in(wanted), at.resolve(step)));
      done = parts.get(i).end();
    }
    return written.append(text, done, old.end()).toString();
  }

  private String inlineFields(PositionedValue old, JsonNode wanted, FieldPath at) {
    List<PositionedValue.Field> fields = List.copyOf(old.fields().values());
    String opening = text.substring(old.start() + 1, fields.getFirst().keyStart());
    String space =
        opening.contains("\n") ? lineBreak + opening.substring(opening.lastIndexOf('\n') + 1) : " ";
    var entries = new ArrayList<String>();
    for (String name : order(old, at, wanted, at)) {
      PositionedValue.Field field = old.fields().get(name);
      if (field == null) {
        entries.add(entry(name, wanted.path(name), isJson()));
      } else if (wanted.has(name)) {
        entries.add(
            text.substring(field.keyStart(), field.value().start())
                + inline(field.value(), wanted.path(name), at.key(name)));
      }
    }
    return "{"
        + opening
        + String.join("," + space, entries)
        + text.substring(fields.getLast().value().end(), old.end());
  }

  private boolean isJson() {
    return root.children().isEmpty()
        && root.value().fields().values().stream()
            .allMatch(one -> text.charAt(one.keyStart()) == '"');
  }

  private static String compact(JsonNode value, boolean asJson) {
    if (value.isObject()) {
      return value
          .propertyStream()
          .map(field -> entry(field.getKey(), field.getValue(), asJson))
          .collect(Collectors.joining(", ", "{", "}"));
    }
    if (value.isArray()) {
      return value
          .valueStream()
          .map(item -> compact(item, asJson))
          .collect(Collectors.joining(", ", "[", "]"));
    }
    return value.isString() && !asJson ? string(value.stringValue()) : value.toString();
  }

  private static String entry(String name, JsonNode value, boolean asJson) {
    return compact(Json.NODES.stringNode(name), asJson) + ": " + compact(value, asJson);
  }

  private static String string(String value) {
    return SIMPLE.matcher(value).matches() && Scalars.resolve(value).isString()
        ? value
        : Json.NODES.stringNode(value).toString();
  }

  private static boolean hasSameShape(JsonNode old, JsonNode wanted) {
    return old.isObject()
        ? wanted.isObject() && !wanted.isEmpty()
        : wanted.isArray() && wanted.size() == old.size();
  }

  /** A comment would seem to be about the next field, unless its own stays as a comment too. */
  private String remainsOf(Block gone) {
    List<String> comments = commentsLeftBy(gone);
    if (comments.isEmpty()
        || origins.values().stream().anyMatch(one -> one.startsWith(gone.path()))) {
      return missingComments(comments, "", columnOf(gone));
    }
    String margin = " ".repeat(columnOf(gone));
    return text.substring(gone.start(), Block.lineStart(text, gone.keyStart()))
        + (margin + lines(gone.keyStart(), gone.end()))
            .replaceAll("(?md)^%s(?=[^\\r\\n])".formatted(margin), margin + "# ");
  }

  /** Those of a field that goes, except what moves elsewhere with a part of it. */
  private List<String> commentsLeftBy(Block gone) {
    if (origins.containsValue(gone.path())) {
      return List.of();
    }
    int end = gone.children().isEmpty() ? gone.end() : gone.children().getFirst().start();
    var comments = new ArrayList<>(commentsIn(gone.value(), gone.start(), end));
    gone.children().forEach(child -> comments.addAll(commentsLeftBy(child)));
    return comments;
  }

  /** The comments in a range, whose only scalars are those of this value. */
  private List<String> commentsIn(PositionedValue value, int start, int end) {
    var scalars = new TreeMap<Integer, Integer>();
    findScalars(value, scalars);
    var comments = new ArrayList<String>();
    Matcher comment = COMMENT.matcher(text);
    for (int at = start; at < end && comment.find(at) && comment.start() < end; ) {
      Map.Entry<Integer, Integer> scalar = scalars.floorEntry(comment.start());
      if (scalar != null && comment.start() < scalar.getValue()) {
        at = scalar.getValue();
      } else {
        comments.add(text.substring(comment.start(), comment.end()));
        at = comment.end();
      }
    }
    return comments;
  }

  private void findScalars(PositionedValue value, Map<Integer, Integer> ranges) {
    if (value.value().isString()) {
      // A comment may follow the header of a block of text.
      boolean hasHeader = "|>".indexOf(text.charAt(value.start())) >= 0;
      ranges.put(hasHeader ? Block.nextLine(text, value.start()) : value.start(), value.end());
    }
    for (PositionedValue.Field field : value.fields().values()) {
      ranges.put(field.keyStart(), field.keyEnd());
      findScalars(field.value(), ranges);
    }
    value.items().forEach(item -> findScalars(item, ranges));
  }

  /** A line for each of the comments that the new text lacks. */
  private String missingComments(List<String> comments, String written, int column) {
    Multiset<String> kept = HashMultiset.create();
    var lines = new StringBuilder();
    for (String comment : comments) {
      long count = written.lines().filter(line -> line.endsWith(comment)).count();
      if (kept.add(comment, 1) >= count) {
        lines.repeat(' ', column).append(comment).append(lineBreak);
      }
    }
    return lines.toString();
  }

  private static String shifted(String lines, int by) {
    return by >= 0
        ? lines.replaceAll("(?md)^(?=[^\\r\\n])", " ".repeat(by))
        : lines.replaceAll("(?md)^ {1,%d}".formatted(-by), "");
  }

  /** The last line of a file may lack its line break. */
  private String lines(int start, int end) {
    String lines = text.substring(start, end);
    return text.charAt(end - 1) == '\n' ? lines : lines + lineBreak;
  }

  private int columnOf(Block block) {
    return Block.column(text, block.keyStart());
  }
}
