package dev.jackdaw.authoring.report;

import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.core.document.Span;
import java.lang.Character.UnicodeScript;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Problems as a compiler shows them: the place, the message, the line and a hint. */
public record TextReport(boolean colour) {
  /** How much of a long line to show before the mistake, and from its start on. */
  private static final int CONTEXT = 100;

  private static final Set<UnicodeScript> WIDE_SCRIPTS =
      Set.of(
          UnicodeScript.HAN, UnicodeScript.HIRAGANA, UnicodeScript.KATAKANA, UnicodeScript.HANGUL);

  private static final String BOLD = "1";
  private static final String RED = "1;31";
  private static final String YELLOW = "1;33";
  private static final String CYAN = "36";

  public String write(List<Problem> problems) {
    return problems.stream().map(this::write).collect(Collectors.joining("\n"));
  }

  private String write(Problem problem) {
    String tint = problem.code().isWarning() ? YELLOW : RED;
    return "%s %s %s\n%s%s"
        .formatted(
            paint(BOLD, Printable.of(problem.at() + ":")),
            paint(tint, "%s[%s]:".formatted(problem.code().severity(), problem.code().id())),
            Printable.of(problem.message()),
            excerpt(problem.at(), tint),
            problem
                .hint()
                .map(hint -> " %s %s\n".formatted(paint(CYAN, "hint:"), Printable.of(hint)))
                .orElse(""));
  }

  private String excerpt(Span at, String tint) {
    Span line = at.firstLine();
    if (line.start() == line.end()) {
      return "";
    }
    String text = at.source().text();
    int start = Math.min(at.start(), line.end());
    int from = wholeCharacter(text, Math.max(line.start(), start - CONTEXT));
    int to = wholeCharacter(text, Math.min(line.end(), start + CONTEXT));
    int end = Math.clamp(at.end(), start, to);
    String before = (from > line.start() ? "..." : "") + shown(text.substring(from, start));
    String marked = shown(text.substring(start, end));
    String after = shown(text.substring(end, to)) + (to < line.end() ? "..." : "");
    String number = Integer.toString(at.line());
    return " %s %s\n %s %s%s\n"
        .formatted(
            paint(CYAN, number + " |"),
            before + marked + after,
            paint(CYAN, " ".repeat(number.length()) + " |"),
            " ".repeat(width(before)),
            paint(tint, "^".repeat(Math.max(1, width(marked)))));
  }

  private static int wholeCharacter(String text, int offset) {
    boolean splits = offset < text.length() && Character.isLowSurrogate(text.charAt(offset));
    return splits ? offset + 1 : offset;
  }

  private static String shown(String text) {
    return Printable.of(text.replace('\t', ' '));
  }

  /** The cells that a terminal gives the text, so that the carets land under the mistake. */
  private static int width(String text) {
    return text.codePoints().map(TextReport::width).sum();
  }

  private static int width(int codePoint) {
    if (Character.getType(codePoint) == Character.NON_SPACING_MARK) {
      return 0;
    }
    boolean wide =
        WIDE_SCRIPTS.contains(UnicodeScript.of(codePoint))
            || Character.isEmojiPresentation(codePoint);
    return wide ? 2 : 1;
  }

  private String paint(String style, String text) {
    return colour ? "\033[" + style + "m" + text + "\033[0m" : text;
  }
}
