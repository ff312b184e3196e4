package dev.jackdaw.core.simpleschema;

import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Splits the text after a declaration's {@code |} into markers. */
final class MarkerParser {
  private static final Pattern ESCAPE = Pattern.compile("\\\\([\"\\\\])");

  private final Declaration declaration;
  private final String text;
  private final Findings findings;
  private final List<Marker> markers = new ArrayList<>();
  private int offset;
  private boolean afterBareWord;

  private MarkerParser(Declaration declaration, Findings findings) {
    this.declaration = declaration;
    this.text = declaration.text();
    this.findings = findings;
  }

  /** The markers that are well formed. The others are reported. */
  static List<Marker> parse(Declaration declaration, Findings findings) {
    return declaration.hasMarkers() ? new MarkerParser(declaration, findings).all() : List.of();
  }

  /** The same, for text that has markers only. */
  static List<Marker> parseBare(Declaration declaration, Findings findings) {
    var parser = new MarkerParser(declaration, findings);
    parser.offset = declaration.skipSpace(0);
    return parser.rest();
  }

  private List<Marker> all() {
    int bar = declaration.typeEnd();
    offset = declaration.skipSpace(bar + 1);
    if (offset == text.length()) {
      report(bar, bar + 1, "has nothing after the `|`", "add a marker, or remove the `|`");
      return List.of();
    }
    return rest();
  }

  private List<Marker> rest() {
    int end = offset;
    while (offset < text.length()) {
      next();
      end = offset;
      offset = declaration.skipSpace(offset);
    }
    if (end < text.length()) {
      findings.kroRefuses(
          "D2", declaration.at(end, text.length()), "kro refuses whitespace after the last marker");
    }
    return List.copyOf(markers);
  }

  private void next() {
    int start = offset;
    if (text.charAt(start) == '|') {
      report(start, ++offset, "has a second `|`", "separate markers with spaces");
      return;
    }
    while (offset < text.length() && text.charAt(offset) != '=' && !atSpace()) {
      offset++;
    }
    int keyEnd = offset;
    String key = text.substring(start, keyEnd);
    int equals = declaration.skipSpace(keyEnd);
    if (!text.startsWith("=", equals)) {
      // A run of such words is one value that lacks its quotes.
      if (!afterBareWord || Markers.FLAGS.contains(key)) {
        report(start, keyEnd, "has a marker `%s` with no value".formatted(key), bareWordHint(key));
      }
      afterBareWord = true;
      return;
    }
    afterBareWord = false;
    offset = equals + 1;
    if (!skipValue(start)) {
      return;
    }
    if (key.isEmpty()) {
      report(start, offset, "has a marker with no name", "markers have the form key=value");
      return;
    }
    String value = unquote(text.substring(equals + 1, offset));
    markers.add(
        new Marker(key, value, declaration.at(start, keyEnd), declaration.at(start, offset)));
  }

  private String bareWordHint(String word) {
    if (Markers.FLAGS.contains(word)) {
      return "write `%s=true`".formatted(word);
    }
    if (!markers.isEmpty() && markers.getLast().value().isEmpty()) {
      return "write the value straight after the `=`, with no space";
    }
    return markers.isEmpty()
        ? "markers have the form key=value"
        : "markers have the form key=value; put a value that holds spaces in double quotes";
  }

  /** Moves past a value, and says whether it was well formed. */
  private boolean skipValue(int markerStart) {
    boolean quoted = false;
    int depth = 0;
    for (; offset < text.length() && depth >= 0 && (quoted || depth > 0 || !atSpace()); offset++) {
      char c = text.charAt(offset);
      if (c == '"') {
        quoted = !quoted;
      } else if (quoted) {
        offset += c == '\\' ? 1 : 0;
      } else if (c == '[' || c == '{') {
        depth++;
      } else if (c == ']' || c == '}') {
        depth--;
      }
    }
    if (!quoted && depth == 0) {
      return true;
    }
    // There is no telling where the next marker starts.
    offset = text.length();
    if (quoted) {
      report(markerStart, offset, "has an unclosed quote", "write a quote in a value as `\\\"`");
    } else {
      report(markerStart, offset, "has unbalanced brackets", "put the value in double quotes");
    }
    return false;
  }

  private boolean atSpace() {
    return Declaration.isSpace(text.charAt(offset));
  }

  private static String unquote(String value) {
    boolean quoted = value.length() >= 2 && value.startsWith("\"") && value.endsWith("\"");
    return quoted ? ESCAPE.matcher(value.substring(1, value.length() - 1)).replaceAll("$1") : value;
  }

  private void report(int start, int end, String problem, String hint) {
    String message = "`%s` %s".formatted(declaration.fieldName(), problem);
    findings.error(Code.INVALID_MARKER, declaration.at(start, end), message, hint);
  }
}
