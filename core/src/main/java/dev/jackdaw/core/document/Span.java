package dev.jackdaw.core.document;

/**
 * A range of a file, in UTF-16 units of its text, the end excluded. Lines and columns count from 1,
 * and a column is a code point.
 */
public record Span(Source source, int start, int end) {
  /** Where a message points when it is about a whole file. */
  public static Span startOf(Source source) {
    return new Span(source, 0, 0);
  }

  public String file() {
    return source.name();
  }

  public int line() {
    return source.lineAt(start);
  }

  public int column() {
    return columnAt(start);
  }

  public int endLine() {
    return source.lineAt(end);
  }

  public int endColumn() {
    return columnAt(end);
  }

  public String text() {
    return source.text().substring(start, end);
  }

  /** The whole of the line on which this span starts. */
  public Span firstLine() {
    return new Span(source, source.startOf(line()), source.endOf(line()));
  }

  private int columnAt(int offset) {
    return source.text().codePointCount(source.startOf(source.lineAt(offset)), offset) + 1;
  }

  /** For example {@code webapp.yaml:24:33}. */
  @Override
  public String toString() {
    return file() + ":" + line() + ":" + column();
  }
}
