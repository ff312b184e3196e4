package dev.jackdaw.e2e;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** Waits for assertions to hold. */
public final class Eventually {
  private Eventually() {}

  public static void eventually(ThrowingRunnable assertions) {
    Awaitility.await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval((polls, _) -> Duration.ofMillis(Math.min(400, 20L * polls)))
        .atMost(Duration.ofSeconds(Long.getLong("jackdaw.patience", 120)))
        .dontCatchUncaughtExceptions()
        .untilAsserted(assertions);
  }
}
