package dev.jackdaw.kube.discovery;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import com.google.common.collect.Maps;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Documents by key. Each is fetched again on a refresh, and whenever it lacks what is looked up.
 */
final class CachedDocuments<T> {
  /** {@code changes} counts the fetches that found another document than the one before. */
  private record Snapshot<T>(long begunAt, long changes, T document) {}

  private final Function<String, T> fetch;
  private final Cache<String, Snapshot<T>> unexpired;

  /** Includes expired documents, so that a refresh still notices when one of them changes. */
  private final Map<String, Snapshot<T>> latest = new ConcurrentHashMap<>();

  /** A fetch that begins before {@code settledAt}, on {@link System#nanoTime}, expires at once. */
  CachedDocuments(Function<String, T> fetch, long settledAt) {
    this.fetch = fetch;
    Expiry<String, Snapshot<T>> expiry =
        Expiry.writing(
            (_, fetched) ->
                fetched.begunAt() - settledAt < 0
                    ? Duration.ZERO
                    : ChronoUnit.FOREVER.getDuration());
    unexpired = Caffeine.newBuilder().executor(Runnable::run).expireAfter(expiry).build();
  }

  <R> Optional<R> lookUp(String key, Function<T, Optional<R>> question) {
    long askedAt = System.nanoTime();
    return Optional.ofNullable(unexpired.getIfPresent(key))
        .flatMap(known -> question.apply(known.document()))
        .or(() -> question.apply(fetchedAfter(askedAt, key)));
  }

  /** Fetches every known document again. After a failure the old document stands. */
  void refresh() {
    latest.keySet().forEach(key -> fetchedAfter(System.nanoTime(), key));
  }

  /** A view of every known document, whether or not it has expired. */
  Map<String, T> all() {
    return Maps.transformValues(latest, Snapshot::document);
  }

  long changes() {
    return latest.values().stream().mapToLong(Snapshot::changes).sum();
  }

  /** Callers that queue up behind one fetch share the next. */
  private T fetchedAfter(long time, String key) {
    Snapshot<T> snapshot =
        latest.compute(
            key, (_, old) -> old != null && old.begunAt() - time > 0 ? old : fetchAnew(key, old));
    return Objects.requireNonNull(snapshot).document();
  }

  private Snapshot<T> fetchAnew(String key, @Nullable Snapshot<T> old) {
    long begunAt = System.nanoTime();
    T document = fetch.apply(key);
    long changes = old == null ? 0 : old.changes() + (document.equals(old.document()) ? 0 : 1);
    var snapshot = new Snapshot<>(begunAt, changes, document);
    unexpired.put(key, snapshot);
    return snapshot;
  }
}
