package dev.jackdaw.core.document;

/** Unwinds a reader to the start of the document, where it becomes an {@link Unreadable}. */
final class ReadFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final Unreadable.Reason reason;
  private final String problem;
  private final int start;
  private final int end;

  ReadFailure(Unreadable.Reason reason, String problem, int start, int end) {
    super(problem, null, false, false);
    this.reason = reason;
    this.problem = problem;
    this.start = start;
    this.end = end;
  }

  static ReadFailure malformed(String problem, int start, int end) {
    return new ReadFailure(Unreadable.Reason.MALFORMED, problem, start, end);
  }

  Unreadable in(Source source) {
    return new Unreadable(reason, new Span(source, start, end), problem);
  }
}
