package dev.jackdaw.core.cel;

/** The work that a series of evaluations may do between them. For use by one thread. */
public final class Budget {
  public static final long DEFAULT_UNITS = 20_000_000;

  private final long limit;

  public Budget(long limit) {
    this.limit = limit;
  }

  public long limit() {
    return limit;
  }
}
