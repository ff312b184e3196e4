package dev.jackdaw.controller.instance;

import com.google.common.base.Ticker;
import dev.jackdaw.core.child.Finalizer;
import dev.jackdaw.core.child.PastRuns;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.status.UnservedStatus;
import java.time.Duration;
import tools.jackson.databind.JsonNode;

/**
 * Decides which instances a deleted definition waits for. It goes by their stored status, so that
 * the leader also knows when another replica has let go of an instance.
 */
final class Drain {
  /** Abandoning is the way out when nothing else works, so it must not hang on a status write. */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Ticker ticker;
  private int fewest = Integer.MAX_VALUE;
  private long progressedAt;

  Drain(Ticker ticker) {
    this.ticker = ticker;
  }

  static boolean awaits(ServedKind kind, JsonNode instance) {
    if (!kind.abandoning()) {
      return !(UnservedStatus.isRefused(instance) && PastRuns.looksNew(instance));
    }
    boolean isFinished = Metadata.of(instance).isTerminating() && !Finalizer.isOn(instance);
    return !isFinished && !UnservedStatus.isOn(instance);
  }

  /** Takes the number of awaited instances, and says whether abandoning them has stalled. */
  synchronized boolean hasStalled(boolean isAbandoning, int awaited) {
    long now = ticker.read();
    if (!isAbandoning || awaited < fewest) {
      fewest = isAbandoning ? awaited : Integer.MAX_VALUE;
      progressedAt = now;
    }
    return now - progressedAt > PATIENCE.toNanos();
  }
}
