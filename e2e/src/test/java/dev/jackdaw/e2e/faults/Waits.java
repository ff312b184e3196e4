package dev.jackdaw.e2e.faults;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waiting, without the checked exception. */
final class Waits {
  /** For what must happen. Longer than the controller waits for an answer. */
  static final Duration PATIENCE = Duration.ofMinutes(2);

  private static final long POLL_MILLIS = 25;

  private Waits() {}

  /** Returns whether the condition came to hold in time. */
  static boolean until(Duration limit, BooleanSupplier condition) {
    long deadline = System.nanoTime() + limit.toNanos();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0) {
        return false;
      }
      pause(POLL_MILLIS);
    }
    return true;
  }

  static void pause(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw new Stopped(e);
    }
  }

  /** Unwinds a thread that was interrupted. */
  static final class Stopped extends RuntimeException {
    private static final long serialVersionUID = 1;

    Stopped(InterruptedException cause) {
      super(cause);
    }
  }
}
