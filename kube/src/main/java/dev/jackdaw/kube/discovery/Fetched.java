package dev.jackdaw.kube.discovery;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A document that is trusted for what it holds, and fetched again for what it lacks. */
final class Fetched<T> {
  private record Snapshot<T>(long number, boolean settled, T document) {}

  private final Supplier<T> fetch;
  private final long settledAt;
  private final AtomicLong fetchesBegun = new AtomicLong();
  private volatile @Nullable Snapshot<T> latest;

  /** A fetch that begins before {@code settledAt}, on {@link System#nanoTime}, is not reused. */
  Fetched(Supplier<T> fetch, long settledAt) {
    this.fetch = fetch;
    this.settledAt = settledAt;
  }

  <R> Optional<R> lookUp(Function<T, Optional<R>> question) {
    long begunBeforeAsking = fetchesBegun.get();
    Snapshot<T> known = latest;
    Optional<R> answer =
        known != null && known.settled() ? question.apply(known.document()) : Optional.empty();
    return answer.or(() -> question.apply(fetchedAfter(begunBeforeAsking)));
  }

  /** Callers that queue up behind one fetch share the next. */
  private synchronized T fetchedAfter(long number) {
    Snapshot<T> snapshot = latest;
    if (snapshot == null || snapshot.number() <= number) {
      boolean settled = System.nanoTime() - settledAt >= 0;
      snapshot = new Snapshot<>(fetchesBegun.incrementAndGet(), settled, fetch.get());
      latest = snapshot;
    }
    return snapshot.document();
  }
}
