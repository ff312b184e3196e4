package dev.jackdaw.controller.access;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** Remembers the API server's yes or no briefly, since nothing announces a change of rights. */
final class AccessReviewCache {
  /** The longest that a revoked right goes on working. The manual promises this figure. */
  static final Duration ALLOWED_TTL = Duration.ofSeconds(10);

  static final Duration DENIED_TTL = Duration.ofSeconds(1);

  private final LongSupplier nanoTime;
  private final Cache<Object, Review> known;

  /**
   * Its age counts from the question, since the right may be revoked before the answer arrives.
   *
   * @param answer empty if the request failed
   */
  private record Review(CompletableFuture<Optional<Boolean>> answer, long askedAt) {
    Duration timeLeft(long now) {
      Duration life =
          answer.isDone()
              ? answer.resultNow().map(yes -> yes ? ALLOWED_TTL : DENIED_TTL).orElse(Duration.ZERO)
              : ALLOWED_TTL;
      return life.minusNanos(now - askedAt);
    }

    Optional<Boolean> await() {
      try {
        return answer.get();
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
        return Optional.empty();
      } catch (ExecutionException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  AccessReviewCache(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
    Expiry<Object, Review> expiry =
        Expiry.writing((_, review) -> review.timeLeft(nanoTime.getAsLong()));
    known = Caffeine.newBuilder().ticker(nanoTime::getAsLong).expireAfter(expiry).build();
  }

  /**
   * Callers with the same question share one request, since an owner's objects are applied side by
   * side. It is made outside the cache's lock, so that one slow review does not hold up others.
   */
  boolean isAllowed(Object question, BooleanSupplier ask) {
    var mine = new Review(new CompletableFuture<>(), nanoTime.getAsLong());
    Review earlier = known.asMap().putIfAbsent(question, mine);
    if (earlier != null) {
      // After a failure each asks at once. Taking turns would add up their timeouts.
      return earlier.await().orElseGet(ask::getAsBoolean);
    }
    Optional<Boolean> answer = Optional.empty();
    try {
      answer = Optional.of(ask.getAsBoolean());
      return answer.get();
    } finally {
      mine.answer().complete(answer);
      // Writing it again sets its expiry by the answer, unless it has been forgotten meanwhile.
      known.asMap().replace(question, mine, mine);
    }
  }

  void forget(Object question) {
    known.invalidate(question);
  }
}
