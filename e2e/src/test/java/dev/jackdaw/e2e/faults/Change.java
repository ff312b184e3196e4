package dev.jackdaw.e2e.faults;

/** Something that a user, or someone else, does to the cluster. */
sealed interface Change {
  /** Waits for any earlier instance of the name to go. */
  record Create(Key instance, Spec spec) implements Change {}

  record Edit(Key instance, Spec spec) implements Change {}

  record Delete(Key instance) implements Change {}

  record Redefine(Kind kind, Blueprint blueprint) implements Change {}

  /** Deletes a definition and then its instances, and creates the definition again. */
  record Reinstall(Kind kind) implements Change {}

  /** Gives the {@link Fleet} a new revision. A bad one is never ready. */
  record Roll(boolean good) implements Change {}

  /** A stranger takes one of the names that the instance would have with this spec. */
  record Squat(Key instance, Spec spec, int dice) implements Change {}

  record DeleteChild(Key instance, int dice) implements Change {}

  record EditChild(Key instance, int dice) implements Change {}

  /** Someone raises the field that the definition leaves to others. */
  record Tune(Key instance) implements Change {}

  /** Of every four strangers, this many leave. */
  record StrangersLeave(int quarters) implements Change {}
}
