package dev.jackdaw.authoring.report;

import static java.util.stream.Collectors.joining;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps users' text from steering a terminal, or from passing for a line of our own. */
public final class Printable {
  private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

  private Printable() {}

  /** The text on one line, with each control character as the escape that JSON has for it. */
  public static String of(String text) {
    return INVISIBLE
        .matcher(text)
        .replaceAll(found -> Matcher.quoteReplacement(escaped(found.group())));
  }

  private static String escaped(String character) {
    return character.equals("\n")
        ? "\\n"
        : character.chars().mapToObj("\\u%04x"::formatted).collect(joining());
  }
}
