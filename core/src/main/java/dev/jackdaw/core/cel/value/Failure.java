package dev.jackdaw.core.cel.value;

import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * CEL's error value, which {@code ||} and {@code &&} may absorb. Its message never holds a value,
 * since any value may come from a Secret.
 */
public final class Failure extends RuntimeException {
  /** What absorbing one costs, since unwinding the stack is slow. */
  public static final int UNITS = 100;

  private static final long serialVersionUID = 1;

  private enum Kind {
    PENDING,
    UNPLACED,
    PLACED
  }

  private final Kind kind;

  /** Put off, since most failures are absorbed unread. */
  private final transient Supplier<String> text;

  public Failure(String reason) {
    this(() -> reason, Kind.UNPLACED);
  }

  private Failure(Supplier<String> text, Kind kind) {
    super(null, null, false, false);
    this.text = text;
    this.kind = kind;
  }

  /** The data at this path is not there yet. */
  public static Failure pending(String path) {
    return new Failure(() -> path, Kind.PENDING);
  }

  public boolean isPending() {
    return kind == Kind.PENDING;
  }

  /** The reason, or the missing path if this is pending. */
  @Override
  public String getMessage() {
    return text.get();
  }

  /** Says what failed and where, unless an inner part of the expression already has. */
  public Failure explained(UnaryOperator<String> withPlace) {
    return kind == Kind.UNPLACED
        ? new Failure(() -> withPlace.apply(getMessage()), Kind.PLACED)
        : this;
  }
}
