package dev.jackdaw.core.cel.check;

/** Whether a result may go into a field. */
public sealed interface Fit {
  record Fits() implements Fit {}

  /** It is valid, though kro refuses it (E6). */
  record KroRefuses(String why) implements Fit {}

  record Mismatch(String why) implements Fit {}

  /** The worse of the two, or this one if they are equally bad. */
  default Fit and(Fit other) {
    return this instanceof Fits || (this instanceof KroRefuses && other instanceof Mismatch)
        ? other
        : this;
  }

  /** The same result, with the name of the part in front of its reason. */
  default Fit within(String part) {
    return switch (this) {
      case Fits _ -> this;
      case KroRefuses(var why) -> new KroRefuses(part + ": " + why);
      case Mismatch(var why) -> new Mismatch(part + ": " + why);
    };
  }
}
