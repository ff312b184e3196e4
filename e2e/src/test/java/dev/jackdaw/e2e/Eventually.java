package dev.jackdaw.e2e;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** Waits for assertions to hold. */
public final class Eventually {
  private Eventually() {}

  public static void eventually(ThrowingRunnable assertions) {
    eventually(1, assertions);
  }

  /** For work on many objects, which takes a slow machine several times the usual patience. */
  static void atLength(ThrowingRunnable assertions) {
    eventually(5, assertions);
  }

  private static void eventually(int times, ThrowingRunnable assertions) {
    Awaitility.await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval((polls, _) -> Duration.ofMillis(Math.min(400, 20L * polls)))
        .atMost(Duration.ofSeconds(times * Long.getLong("jackdaw.patience", 120)))
        .dontCatchUncaughtExceptions()
        .untilAsserted(assertions);
  }
}
