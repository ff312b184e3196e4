package dev.jackdaw.cli.demo;

/** Writes words so that a POSIX shell reads them back unchanged. */
final class Shell {
  private Shell() {}

  static String quote(String word) {
    return word.matches("[\\w./=:,@+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
