package dev.jackdaw.e2e.faults;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** The traps that are set. Each springs once, and the oldest goes first. */
final class Traps {
  private final List<Armed> armed = new ArrayList<>();

  /** A trap, and what happens elsewhere while it holds its request. */
  static final class Armed {
    final Trap trap;
    final Runnable meanwhile;
    private final Set<String> namespaces;
    private int passed;

    private Armed(Trap trap, Set<String> namespaces, Runnable meanwhile) {
      this.namespaces = namespaces;
      this.trap = trap;
      this.meanwhile = meanwhile;
    }
  }

  /** It lets by what concerns another namespace, unless its fault strikes a whole process. */
  synchronized void set(Trap trap, Set<String> namespaces) {
    if (trap.fault().isGreat()) {
      armed.addFirst(new Armed(trap, Set.copyOf(Key.NAMESPACES), () -> {}));
    } else {
      armed.add(new Armed(trap, namespaces, () -> {}));
    }
  }

  /** Goes ahead of the others, since a user is waiting for it. */
  synchronized void setFirst(Trap trap, Set<String> namespaces, Runnable meanwhile) {
    armed.addFirst(new Armed(trap, namespaces, meanwhile));
  }

  /** For a trap that found no accepted write to follow. */
  synchronized void putBack(Armed unused) {
    armed.add(unused);
  }

  synchronized Optional<Armed> spring(String namespace, Predicate<Trap> matches) {
    for (Armed next : armed) {
      if ((namespace.isEmpty() || next.namespaces.contains(namespace))
          && matches.test(next.trap)
          && next.passed++ >= next.trap.skip()) {
        armed.remove(next);
        return Optional.of(next);
      }
    }
    return Optional.empty();
  }

  synchronized boolean haveAllSprung() {
    return armed.isEmpty();
  }

  synchronized void clear() {
    armed.clear();
  }
}
