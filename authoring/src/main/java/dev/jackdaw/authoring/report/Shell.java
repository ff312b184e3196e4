package dev.jackdaw.authoring.report;

/** Writes words so that a POSIX shell or fish reads them back unchanged. */
public final class Shell {
  private Shell() {}

  public static String quote(String word) {
    // fish reads a backslash as an escape even between single quotes.
    return word.matches("[\\w./=:,@+-]+")
        ? word
        : "'" + word.replaceAll("['\\\\]", "'\\\\$0'") + "'";
  }
}
