package dev.jackdaw.core.cel.value;

import java.util.HashMap;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/**
 * The work that a series of evaluations may do between them, on one thread. A unit is about one
 * operator's time, or at most six bytes that stay allocated, so a limit on units bounds both time
 * and memory.
 */
public final class Budget {
  public static final long DEFAULT_UNITS = 20_000_000;

  /** The longest string or bytes. No Kubernetes object is half as large. */
  static final int MAX_TEXT = 4_000_000;

  private static final int CHARACTERS_READ_PER_UNIT = 32;
  private static final int CHARACTERS_KEPT_PER_UNIT = 3;
  private static final int UNITS_PER_ITEM = 6;
  private static final int UNITS_PER_ENTRY = 14;
  private static final int BYTES_PER_UNIT = 6;
  private static final int BYTES_ANNOUNCED_AT_ONCE = 64 << 10;

  /** Ends an evaluation. Unlike a {@link CelFailure}, no operator absorbs it. */
  public static final class LimitExceeded extends RuntimeException {
    private static final long serialVersionUID = 1;

    public LimitExceeded(String message) {
      super(message, null, false, false);
    }
  }

  private final long limit;
  private final LongConsumer allocating;
  private final Map<String, Object> paidFor = new HashMap<>();
  private final long limitOfOneExpression;
  private long ceiling;
  private long used;
  private long absences;
  private long unannounced;

  public Budget(long limit) {
    this(limit, limit, _ -> {});
  }

  /** Tells {@code allocating} of the bytes that are about to be kept, a good many at a time. */
  public Budget(long limit, long limitOfOneExpression, LongConsumer allocating) {
    this.limit = limit;
    this.limitOfOneExpression = limitOfOneExpression;
    this.ceiling = limit;
    this.allocating = allocating;
  }

  public long limit() {
    return limit;
  }

  public long used() {
    return used;
  }

  /** How often {@code has()} or {@code ?} has found nothing. */
  public long absences() {
    return absences;
  }

  public void noteAbsence() {
    absences++;
  }

  public void charge(long units) {
    if (units > ceiling - used) {
      used = ceiling;
      throw new LimitExceeded(
          ceiling == limit
              ? "evaluation exceeded the work limit of " + limit + " units"
              : "the expression exceeded the cost limit of " + limitOfOneExpression + " units");
    }
    used += units;
  }

  /** Evaluates one expression, which may use only its own share of what is left. */
  public <T> T forOneExpression(Supplier<T> evaluation) {
    ceiling = used + Math.min(limitOfOneExpression, limit - used);
    try {
      return evaluation.get();
    } finally {
      ceiling = limit;
    }
  }

  /** Makes something costly, such as a compiled pattern, once for all that share this budget. */
  public <T> T once(String key, Class<T> type, Supplier<T> maker) {
    return type.cast(paidFor.computeIfAbsent(key, _ -> maker.get()));
  }

  /** For one pass over text. */
  public void read(long characters) {
    charge(characters / CHARACTERS_READ_PER_UNIT);
  }

  /** For a search that may compare the whole of {@code part} at every position. */
  public void search(String text, String part) {
    read((long) text.length() * (1 + part.length() / 4));
  }

  /** For new text. Call it before allocating. */
  public void text(long characters) {
    requireTextFits(characters);
    keep(characters / CHARACTERS_KEPT_PER_UNIT);
  }

  /** For appending to text that is being built. */
  public void append(StringBuilder text, CharSequence more) {
    requireTextFits((long) text.length() + more.length());
    keep(1 + more.length() / CHARACTERS_KEPT_PER_UNIT);
    text.append(more);
  }

  /** For the items of a new list. Call it before allocating. */
  public void items(long count) {
    keep(count * UNITS_PER_ITEM);
  }

  /** For the entries of a new map, or for other small objects. */
  public void entries(long count) {
    keep(count * UNITS_PER_ENTRY);
  }

  private void keep(long units) {
    charge(units);
    unannounced += units * BYTES_PER_UNIT;
    if (unannounced >= BYTES_ANNOUNCED_AT_ONCE) {
      allocating.accept(unannounced);
      unannounced = 0;
    }
  }

  private static void requireTextFits(long characters) {
    if (characters > MAX_TEXT) {
      throw new LimitExceeded(
          "a string would exceed the size limit of " + MAX_TEXT + " characters");
    }
  }
}
