package dev.jackdaw.core.document;

import java.util.Arrays;
import java.util.stream.IntStream;

/** The text of one file, under the name that messages give it. */
public final class Source {
  private final String name;
  private final String text;
  private final int[] lineStarts;

  public Source(String name, String text) {
    this.name = name;
    this.text = text;
    IntStream.Builder starts = IntStream.builder().add(0);
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      if (c == '\n' || (c == '\r' && !text.startsWith("\n", at + 1))) {
        starts.add(at + 1);
      }
    }
    this.lineStarts = starts.build().toArray();
  }

  String name() {
    return name;
  }

  public String text() {
    return text;
  }

  /** The line that holds an offset, counting from 1. */
  public int lineAt(int offset) {
    int found = Arrays.binarySearch(lineStarts, offset);
    return found >= 0 ? found + 1 : -found - 1;
  }

  public int lineCount() {
    return lineStarts.length;
  }

  public int startOf(int line) {
    return lineStarts[line - 1];
  }

  /** Where a line ends, before its line break. */
  public int endOf(int line) {
    int end = line < lineStarts.length ? lineStarts[line] - 1 : text.length();
    return end > startOf(line) && text.charAt(end - 1) == '\r' ? end - 1 : end;
  }

  @Override
  public String toString() {
    return name;
  }
}
