package dev.jackdaw.authoring.report;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.Pattern;

/** Puts users' text into Markdown so that it stays text: no link, mention, image or HTML. */
public final class Markdown {
  private static final Pattern BACKTICKS = Pattern.compile("`+");
  private static final Pattern SPECIAL = Pattern.compile("[\\\\`*_\\[\\]<>|&~#!$]");

  private Markdown() {}

  /** A code span that can stand in a table's cell. */
  public static String code(String text) {
    String line = Printable.of(text).replace("|", "\\|");
    String ticks = fence(line, 1);
    String padding = ticks.length() > 1 ? " " : "";
    return ticks + padding + line + padding + ticks;
  }

  /** Prose on one line. A forge may still link an address in it, so comments use {@link #block}. */
  public static String prose(String text) {
    return SPECIAL.matcher(Printable.of(text.strip().replaceAll("\\s+", " "))).replaceAll("\\\\$0");
  }

  public static String block(String language, List<String> lines) {
    String body = lines.stream().map(Printable::of).collect(joining("\n"));
    String fence = fence(body, 3);
    return fence + language + "\n" + body + "\n" + fence + "\n";
  }

  private static String fence(String text, int least) {
    int longest =
        BACKTICKS.matcher(text).results().mapToInt(run -> run.group().length()).max().orElse(0);
    return "`".repeat(Math.max(least, longest + 1));
  }
}
