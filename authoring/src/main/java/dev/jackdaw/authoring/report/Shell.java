package dev.jackdaw.authoring.report;

/** Writes words so that a POSIX shell reads them back unchanged. */
public final class Shell {
  private Shell() {}

  public static String quote(String word) {
    return word.matches("[\\w./=:,@+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
