package dev.jackdaw.gate.model;

/** A model could not be asked, or what it said is no answer. */
public final class NoAnswer extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final boolean isNonsense;

  private NoAnswer(String why, boolean isNonsense) {
    super(why, null, false, false);
    this.isNonsense = isNonsense;
  }

  static NoAnswer failure(String why) {
    return new NoAnswer(why, false);
  }

  static NoAnswer tooLarge(int bytes) {
    return failure(
        "the change is past its limit of %s bytes, and the gate does not send part of a change"
            .formatted(bytes));
  }

  static NoAnswer nonsense(String why) {
    return new NoAnswer(why, true);
  }

  /** Whether the model was reached, and might do better on another change. */
  public boolean isNonsense() {
    return isNonsense;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
