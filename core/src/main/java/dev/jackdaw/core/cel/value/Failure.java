package dev.jackdaw.core.cel.value;

import static java.util.Objects.requireNonNull;

/**
 * CEL's error value, which {@code ||} and {@code &&} may absorb. Its message never holds a value,
 * since any value may come from a Secret.
 */
public final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1;

  private enum Kind {
    PENDING,
    UNPLACED,
    PLACED
  }

  private final Kind kind;

  public Failure(String reason) {
    this(reason, Kind.UNPLACED);
  }

  private Failure(String message, Kind kind) {
    super(message, null, false, false);
    this.kind = kind;
  }

  /** The data at this path is not there yet. */
  public static Failure pending(String path) {
    return new Failure(path, Kind.PENDING);
  }

  public boolean isPending() {
    return kind == Kind.PENDING;
  }

  /** The reason, or the missing path if this is pending. */
  public String text() {
    return requireNonNull(getMessage());
  }

  /** Says what failed and where, unless an inner part of the expression already has. */
  public Failure in(String operation, String place) {
    return kind == Kind.UNPLACED
        ? new Failure(operation + ": " + text() + " (" + place + ")", Kind.PLACED)
        : this;
  }
}
