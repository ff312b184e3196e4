package dev.jackdaw.core.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * Writes YAML exactly as Kubernetes' Go programs do, so that we can reproduce a hash that one of
 * them takes of that text. No Java library folds and quotes in the same places. For output that
 * people read, use {@link Yaml#write}.
 */
public final class GoYaml {
  private static final int WIDTH = 80;
  private static final int LONGEST_INLINE_KEY = 128;
  private static final String UNPRINTABLE = "[^\n -~\\xa0-\\ud7ff\\ue000-\\ufefe\\uff00-\\ufffd]";
  private static final Pattern NEEDS_ESCAPES = Pattern.compile(UNPRINTABLE);
  private static final Pattern ESCAPED = Pattern.compile(UNPRINTABLE + "|[\n\"\\\\]");
  private static final String SHORT_ESCAPES = "\0\007\b\t\n\013\f\r\033\"\\\u0085";
  private static final String THEIR_LETTERS = "0abtnvfre\"\\N";
  private static final Pattern SYNTAX =
      Pattern.compile("^([ #,\\[\\]{}&*!|>'\"%@`]|---|\\.\\.\\.|[-?]( |$))|:( |$)| #| $");
  private static final Pattern DATE_OR_TIME =
      Pattern.compile(
          "\\d{4}-\\d\\d?-\\d\\d?( \\d\\d?:\\d\\d?:\\d\\d?(\\.\\d+)?"
              + "|[Tt]\\d\\d?:\\d\\d?:\\d\\d?(\\.\\d+)?(Z|[-+]\\d\\d:\\d\\d))?"
              + "|[-+]?\\d[\\d_]*+(:[0-5]?\\d)++(\\.[\\d_]*)?");
  private static final Pattern LONE_SPACE = Pattern.compile("(?<=[^ ]) (?=[^ ])");
  private static final Pattern INNER_LONE_SPACE = Pattern.compile("(?<=.[^ ]) (?=[^ ].)");
  private static final Pattern FIRST_INNER_SPACE = Pattern.compile("(?<=.[^ ]) (?=..)");
  private static final Pattern DIGITS = Pattern.compile("[0-9]*");

  private final StringBuilder out = new StringBuilder();
  private int column;

  private GoYaml() {}

  /** A missing node is written as null. */
  public static String write(JsonNode value) {
    var writer = new GoYaml();
    writer.value(value, 0);
    writer.startLine(0);
    return writer.out.toString();
  }

  /** From the present column. Any further line is indented by {@code indent}. */
  private void value(JsonNode value, int indent) {
    if (value.isObject() && !value.isEmpty()) {
      // A TreeSet, because Go's key order is not always transitive, and a sort may then throw.
      var keys = new TreeSet<String>(GoYaml::compareKeys);
      value.propertyNames().stream().sorted().forEach(keys::add);
      keys.forEach(key -> field(key, value.path(key), indent));
    } else if (value.isArray() && !value.isEmpty()) {
      value.forEach(item -> marked("- ", item, indent));
    } else if (value.isString()) {
      string(value.stringValue(), indent, true);
    } else if (value.isFloatingPointNumber()) {
      append(Doubles.text(value.doubleValue() + 0.0)); // Adding 0 turns -0 to 0.
    } else {
      append(value.isMissingNode() ? "null" : value.toString());
    }
  }

  private void field(String key, JsonNode value, int indent) {
    if (key.contains("\n")
        || key.contains("\r")
        || key.getBytes(UTF_8).length > LONGEST_INLINE_KEY) {
      marked("? ", Json.NODES.stringNode(key), indent);
      marked(": ", value, indent);
      return;
    }
    startLine(indent);
    string(key, indent, false);
    append(value.isEmpty() ? ": " : ":\n");
    value(value, value.isArray() ? indent : indent + 2);
  }

  private void marked(String mark, JsonNode value, int indent) {
    startLine(indent);
    append(mark);
    value(value, indent + 2);
  }

  private void string(String text, int indent, boolean mayFold) {
    boolean isText = Scalars.resolve(text).isString() && !DATE_OR_TIME.matcher(text).matches();
    boolean hasLines = text.contains("\n");
    if (!isText
        || NEEDS_ESCAPES.matcher(text).find()
        || (hasLines && (text.endsWith(" ") || text.contains(" \n")))) {
      String escaped = ESCAPED.matcher(text).replaceAll(one -> escape(one.group().codePointAt(0)));
      fold('"' + escaped + '"', FIRST_INNER_SPACE, indent, mayFold);
    } else if (hasLines) {
      block(text, indent);
    } else if (SYNTAX.matcher(text).find()) {
      fold("'" + text.replace("'", "''") + "'", INNER_LONE_SPACE, indent, mayFold);
    } else {
      fold(text, LONE_SPACE, indent, mayFold);
    }
  }

  private static String escape(int character) {
    int known = SHORT_ESCAPES.indexOf(character);
    String form = character <= 0xff ? "x%02X" : character <= 0xffff ? "u%04X" : "U%08X";
    return Matcher.quoteReplacement(
        "\\"
            + (known >= 0 ? THEIR_LETTERS.substring(known, known + 1) : form.formatted(character)));
  }

  private void block(String text, int indent) {
    append(text.startsWith(" ") || text.startsWith("\n") ? "|2" : "|");
    append(!text.endsWith("\n") ? "-\n" : ("\n" + text).endsWith("\n\n") ? "+\n" : "\n");
    for (String line : text.splitWithDelimiters("\n", -1)) {
      if (!line.isEmpty() && !line.equals("\n")) {
        startLine(indent);
      }
      append(line);
    }
  }

  /** A line ends at the first of these spaces that is past the width. */
  private void fold(String text, Pattern spaces, int indent, boolean mayFold) {
    String[] pieces = spaces.split(text, -1);
    append(pieces[0]);
    for (String piece : Arrays.asList(pieces).subList(1, pieces.length)) {
      if (mayFold && column > WIDTH) {
        append("\n");
        startLine(indent);
        append(piece.startsWith(" ") ? "\\" + piece : piece);
      } else {
        append(" " + piece);
      }
    }
  }

  /** After a mark such as {@code "- "}, the line has already been started. */
  private void startLine(int indent) {
    if (column > indent) {
      append("\n");
    }
    append(" ".repeat(indent - column));
  }

  private void append(String text) {
    out.append(text);
    int lineStart = text.lastIndexOf('\n') + 1;
    column = (lineStart > 0 ? 0 : column) + text.codePointCount(lineStart, text.length());
  }

  /** Where two keys first differ, punctuation comes first, then numbers by value, then letters. */
  private static int compareKeys(String one, String other) {
    int at = Arrays.mismatch(one.toCharArray(), other.toCharArray());
    if (at < 0 || at == one.length() || at == other.length()) {
      return one.length() - other.length();
    }
    Comparator<String> byLetter = Comparator.comparing(key -> Character.isLetter(key.charAt(at)));
    return byLetter
        .thenComparing(key -> new BigInteger("0" + numberAround(key, at)))
        .thenComparingInt(key -> numberAround(key, at).length())
        .thenComparingInt(key -> key.charAt(at))
        .compare(one, other);
  }

  private static String numberAround(String key, int at) {
    int start = at;
    while (start > 0 && Character.isDigit(key.charAt(start - 1))) {
      start--;
    }
    return DIGITS.matcher(key.substring(start)).results().findFirst().orElseThrow().group();
  }
}
