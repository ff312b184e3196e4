package dev.jackdaw.e2e.faults;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The traps that are set. Each springs once, and the oldest goes first. */
final class Traps {
  private final List<Armed> armed = new ArrayList<>();

  /** A trap, and what happens elsewhere while it holds its request. */
  static final class Armed {
    final Trap trap;
    final Runnable meanwhile;
    private int passed;

    private Armed(Trap trap, Runnable meanwhile) {
      this.trap = trap;
      this.meanwhile = meanwhile;
    }
  }

  synchronized void set(Trap trap) {
    armed.add(new Armed(trap, () -> {}));
  }

  /** Goes ahead of the others, since a user is waiting for it. */
  synchronized void setFirst(Trap trap, Runnable meanwhile) {
    armed.addFirst(new Armed(trap, meanwhile));
  }

  /** For a trap that found no accepted write to follow. */
  synchronized void putBack(Armed unused) {
    armed.add(unused);
  }

  synchronized Optional<Armed> spring(Predicate<Trap> matches) {
    for (Armed next : armed) {
      if (matches.test(next.trap) && next.passed++ >= next.trap.skip()) {
        armed.remove(next);
        return Optional.of(next);
      }
    }
    return Optional.empty();
  }

  synchronized void clear() {
    armed.clear();
  }
}
