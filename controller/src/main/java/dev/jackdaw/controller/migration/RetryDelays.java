package dev.jackdaw.controller.migration;

import dev.jackdaw.controller.queue.Backoff;
import java.time.Duration;

/**
 * How long a migration waits after a round that left instances over. The wait grows only while it
 * gets nowhere, or a long migration would lose a minute to each passing error.
 */
final class RetryDelays {
  private static final Backoff BACKOFF = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(1));

  private int rewrittenBefore;
  private int failures;

  Duration next(int rewritten) {
    failures = rewritten > rewrittenBefore ? 1 : failures + 1;
    rewrittenBefore = rewritten;
    return BACKOFF.after(failures);
  }
}
