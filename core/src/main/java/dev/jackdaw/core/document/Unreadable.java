package dev.jackdaw.core.document;

/** Why a file, or one document of it, could not be read. */
public record Unreadable(Reason reason, Span at, String message) {
  public enum Reason {
    MALFORMED,
    PAST_LIMIT
  }

  @Override
  public String toString() {
    return at + ": " + message;
  }
}
